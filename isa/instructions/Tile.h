// Where the operands of a warp product lie. It adds A × B to C, for a tile of 16 × 16 × 16 words,
// and a word is 32 bits of elements along K. K is taken in steps, each of which rounds into C.
#pragma once

#include <array>
#include <cstdint>

namespace vx::isa::tile {

/// A register holds 8 rows or columns, each in a quad of four neighbouring lanes.
inline constexpr unsigned kQuadLanes = 4;
inline constexpr unsigned kHalves = 2;
inline constexpr unsigned kSteps = 4;

/// Numbers of float registers. Lane 4g + t of register [i][j] holds:
using Registers = std::array<std::array<uint8_t, kSteps>, kHalves>;
/// Row 8i + g, word 4j + t.
inline constexpr Registers kA{{{12, 16, 13, 17}, {11, 15, 10, 14}}};
/// Column 8i + g, word 4j + t.
inline constexpr Registers kB{{{25, 29, 27, 31}, {26, 30, 24, 28}}};
/// Row 8i + g, column 4j + t.
inline constexpr Registers kC{{{2, 6, 3, 7}, {0, 4, 1, 5}}};

constexpr uint32_t maskOf(const Registers &operand) {
  uint32_t mask = 0;
  for (const auto &half : operand)
    for (const uint8_t number : half)
      mask |= 1U << number;
  return mask;
}

inline constexpr uint32_t kRegisters = maskOf(kA) | maskOf(kB) | maskOf(kC);

} // namespace vx::isa::tile
