// A stretch of the address space that is contiguous in host memory too, so that one range check
// covers all the lanes of an access.
#pragma once

#include <cstdint>

namespace vx::simx {

struct Window {
  uint64_t begin = 0;
  uint64_t size = 0;
  uint8_t *host = nullptr;

  /// Whether all addresses from `lowest` to `lowest + span` lie inside.
  bool covers(uint64_t lowest, uint64_t span) const {
    return span < size && lowest - begin < size - span;
  }
  uint8_t *hostOf(uint64_t address) const { return host + (address - begin); }
};

} // namespace vx::simx
