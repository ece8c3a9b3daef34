// The memory of the tensors that are made while a graph is captured. The graph has their addresses,
// so none goes back before it does.
#pragma once

#include "Runtime.h"

#include <map>
#include <utility>
#include <vector>

namespace vx::pytorch {

class GraphMemory {
public:
  GraphMemory() = default;
  GraphMemory(const GraphMemory &) = delete;
  GraphMemory &operator=(const GraphMemory &) = delete;

  ~GraphMemory() {
    for (void *block : blocks)
      cudaFree(block);
    cudaGetLastError();
  }

  cudaError_t allocate(void **block, size_t size, cudaStream_t stream) {
    if (const auto unused = spare.extract({stream, size})) {
      *block = unused.mapped();
      return cudaSuccess;
    }
    const cudaError_t error = cudaMalloc(block, size);
    if (error == cudaSuccess)
      blocks.push_back(*block);
    return error;
  }

  /// Later work of the one stream that has used the block may have it.
  void offer(void *block, size_t size, cudaStream_t stream) {
    spare.emplace(std::pair(stream, size), block);
  }

private:
  std::vector<void *> blocks;
  std::multimap<std::pair<cudaStream_t, size_t>, void *> spare;
};

} // namespace vx::pytorch
