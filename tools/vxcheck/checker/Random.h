// Random numbers that are the same for one seed on every host: SplitMix64.
#pragma once

#include <cstdint>

namespace vx::check {

class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  uint64_t below(uint64_t limit) {
    uint64_t mixed = state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return (mixed ^ mixed >> 31) % limit;
  }

private:
  uint64_t state;
};

} // namespace vx::check
