// The share of a warp product's tile that has to be computed. Products of smaller shapes fill the
// rest with zeros, or never read its results.
#pragma once

#include "isa/instructions/Tile.h"
#include "isa/model/Lanes.h"

namespace vx::simx {

/// Each member has a bit for each step or half.
struct TilePart {
  uint16_t steps = 0xF;
  uint8_t rowHalves = 0x3;
  uint8_t columnHalves = 0x3;

  /// The halves that hold any of these float registers of C.
  static constexpr TilePart holding(uint32_t registers) {
    TilePart part{.rowHalves = 0, .columnHalves = 0};
    for (unsigned rows = 0; rows < isa::tile::kHalves; ++rows)
      for (unsigned block = 0; block < isa::tile::kC[rows].size(); ++block)
        if (model::contains(registers, isa::tile::kC[rows][block])) {
          part.rowHalves |= 1U << rows;
          part.columnHalves |= 1U << block / 2;
        }
    return part;
  }

  /// Leaves out the steps in which both factors are zero. `isZero` takes a float register's number.
  template <class Test> TilePart withoutZeros(Test isZero) const {
    TilePart part = *this;
    for (const unsigned step : model::SetBits(steps)) {
      const TilePart alone{static_cast<uint16_t>(1U << step), rowHalves, columnHalves};
      bool areZeros = true;
      for (const unsigned number : model::SetBits(alone.factors()))
        areZeros = areZeros && isZero(number);
      part.steps &= areZeros ? ~alone.steps : steps;
    }
    return part;
  }

  /// The float registers of A and B that it reads, as a mask.
  constexpr uint32_t factors() const {
    uint32_t mask = 0;
    for (const unsigned step : model::SetBits(steps)) {
      for (const unsigned half : model::SetBits(rowHalves))
        mask |= 1U << isa::tile::kA[half][step];
      for (const unsigned half : model::SetBits(columnHalves))
        mask |= 1U << isa::tile::kB[half][step];
    }
    return mask;
  }

  /// Those of C, which it reads and writes.
  constexpr uint32_t sums() const {
    uint32_t mask = 0;
    for (const unsigned rows : model::SetBits(rowHalves))
      for (const unsigned columns : model::SetBits(columnHalves))
        mask |= 1U << isa::tile::kC[rows][2 * columns] | 1U << isa::tile::kC[rows][2 * columns + 1];
    return mask;
  }
};

} // namespace vx::simx
