// A memory pool: its accounts, and the freed buffers that it keeps for later allocations.
#pragma once

#include "runtime/cuda/QueuedFrees.h"

#include <set>

struct CUmemPoolHandle_st {
  /// With other processes.
  enum class Sharing { None, Exportable, Exported, Imported };

  uint64_t maxBytes = 0; ///< 0 for no limit.
  Sharing sharing = Sharing::None;
  uint64_t usedBytes = 0;
  uint64_t usedHigh = 0;
  /// The whole buffers of those in use, and the kept ones.
  uint64_t reservedBytes = 0;
  uint64_t reservedHigh = 0;
  uint64_t releaseThreshold = 0;
  int reusePolicies[3] = {1, 1, 1};
  std::set<int> peers = {}; ///< The other devices that have access.

  void noteAllocated(const vx::cuda::BufferRef &buffer, uint64_t size);
  void noteFreed(const vx::cuda::BufferRef &buffer, uint64_t size);

  void keep(const std::shared_ptr<vx::cuda::Free> &free);
  /// A kept buffer of about this size that the queue can use without waiting, or null.
  vx::cuda::BufferRef reuse(uint64_t size, vx_queue_h queue);
  /// Gives up buffers that are idle, until no more than this is reserved.
  void trimTo(uint64_t bytes);
  /// A buffer that is not idle yet goes when it is.
  void dropKept();

  /// By the size of the buffer.
  std::multimap<uint64_t, std::shared_ptr<vx::cuda::Free>> kept = {};
  uint64_t reservedAfterTrim = 0;
};

namespace vx::cuda {

using Pool = ::CUmemPoolHandle_st;

} // namespace vx::cuda
