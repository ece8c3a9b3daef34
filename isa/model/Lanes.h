// The lanes of a warp, and sets of them.
#pragma once

#include "isa/backend/DeviceShape.h"

#include <array>
#include <bit>
#include <cstdint>

namespace vx::model {

inline constexpr unsigned kLanes = isa::kWarpLanes;

template <class T> using Lanes = std::array<T, kLanes>;

using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

constexpr bool contains(LaneMask mask, unsigned lane) { return ((mask >> lane) & 1) != 0; }
constexpr unsigned lowestLane(LaneMask mask) { return std::countr_zero(mask); }
constexpr unsigned highestLane(LaneMask mask) { return std::bit_width(mask) - 1; }

/// A word whose low `count` bits are set, for any count up to 64.
constexpr uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

/// The lanes' numbers times `stride`.
constexpr Lanes<uint64_t> multiplesOf(uint64_t stride) {
  Lanes<uint64_t> values{};
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = stride * lane;
  return values;
}

/// For a range-based loop over the numbers of a word's set bits, lowest first.
class SetBits {
public:
  constexpr explicit SetBits(uint64_t bits) : rest(bits) {}

  constexpr SetBits begin() const { return *this; }
  constexpr SetBits end() const { return SetBits(0); }
  constexpr unsigned operator*() const { return std::countr_zero(rest); }
  constexpr void operator++() { rest &= rest - 1; }
  constexpr bool operator==(const SetBits &) const = default;

private:
  uint64_t rest;
};

} // namespace vx::model
