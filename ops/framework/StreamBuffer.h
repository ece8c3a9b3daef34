// Device memory for the work that is queued on a stream during the object's life.
#pragma once

#include "vxops/Checks.h"

namespace vx::ops {

class StreamBuffer {
public:
  StreamBuffer(size_t bytes, cudaStream_t stream) : stream(stream) {
    if (bytes > 0)
      requireSuccess(cudaMallocAsync(&memory, bytes, stream));
  }
  StreamBuffer(const StreamBuffer &) = delete;
  StreamBuffer &operator=(const StreamBuffer &) = delete;
  ~StreamBuffer() {
    if (memory)
      cudaFreeAsync(memory, stream);
  }

  void *data() const { return memory; }

private:
  void *memory = nullptr;
  cudaStream_t stream;
};

} // namespace vx::ops
