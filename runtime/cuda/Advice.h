// What a program has said about the pages of managed memory. Host and device use the same bytes, so
// it changes nothing, and is only kept to be read back.
#pragma once

#include "support/Ranges.h"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <ranges>

namespace vx::cuda {

/// A place is a device's ordinal, cudaCpuDeviceId or cudaInvalidDeviceId.
struct Advice {
  bool isReadMostly = false;
  int preferredPlace = cudaInvalidDeviceId;
  int lastPrefetchPlace = cudaInvalidDeviceId;
  uint32_t accessors = 0; ///< See bitOf.

  static uint32_t bitOf(int place) { return 1U << (place - cudaCpuDeviceId); }
};

class AdviceMap {
public:
  /// The advice for each run of pages that the bytes touch, to read or to change.
  auto over(uint64_t address, uint64_t size) {
    const auto first = splitAt(address / kPageBytes * kPageBytes);
    const auto last = splitAt(roundUp(address + size, kPageBytes));
    return std::ranges::subrange(first, last) | std::views::values;
  }

private:
  static constexpr uint64_t kPageBytes = 4096;
  /// Each lasts until the next one's address.
  using Runs = std::map<uint64_t, Advice>;

  Runs::iterator splitAt(uint64_t address) {
    return runs.try_emplace(address, std::prev(runs.upper_bound(address))->second).first;
  }

  Runs runs = {{0, {}}};
};

} // namespace vx::cuda
