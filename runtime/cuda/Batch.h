// What the calls share that take a batch of copies or prefetches.
#pragma once

#include "runtime/cuda/Runtime.h"

#include <algorithm>
#include <span>

namespace vx::cuda {

/// Neither the legacy stream nor a graph takes a batch.
inline Stream &streamForBatch(Call &call, cudaStream_t handle) {
  Stream &stream = call.stream(handle);
  require(&stream != &call.context.streams.legacy());
  // This leaves the capture as it is.
  require(!stream.capture, cudaErrorStreamCaptureUnsupported);
  return stream;
}

/// The settings of a batch's items. Each holds from its start up to the next one's.
template <class Setting> class Batch {
public:
  Batch(size_t items, const Setting *settings, const size_t *starts, size_t count)
      : settings(settings), starts(starts, starts ? count : 0) {
    require(settings && starts && count > 0 && count <= items);
    require(starts[0] == 0 && starts[count - 1] < items && std::ranges::is_sorted(this->starts));
  }

  const Setting &operator[](size_t item) const {
    return settings[std::ranges::upper_bound(starts, item) - starts.begin() - 1];
  }

private:
  const Setting *settings;
  std::span<const size_t> starts;
};

} // namespace vx::cuda
