// The share of a warp product's tile that has to be computed. Products of smaller shapes fill the
// rest with zeros, or never read its results.
#pragma once

#include "isa/instructions/Tile.h"
#include "isa/model/Lanes.h"

namespace vx::simx {

/// Each member has a bit for each step or half.
struct TilePart {
  uint8_t steps = 0xF;
  uint8_t rowHalves = 0x3;
  uint8_t columnHalves = 0x3;

  /// Leaves out the steps in which both factors are zero. `isZero` takes a float register's number.
  template <class Test> static TilePart withoutZeros(Test isZero) {
    using namespace isa::tile;
    TilePart part;
    for (unsigned step = 0; step < kSteps; ++step)
      if (isZero(kA[0][step]) && isZero(kA[1][step]) && isZero(kB[0][step]) && isZero(kB[1][step]))
        part.steps &= ~(1U << step);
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
