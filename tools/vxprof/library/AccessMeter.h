// Prices the accesses of one instruction.
//
// Working out a cost takes a sort. But from warp to warp and from round to round of a loop, an
// instruction's lanes mostly keep their distances from each other. So the meter remembers the last
// such pattern, and what it cost at each position within a line.
#pragma once

#include "tools/vxprof/library/MemoryModel.h"

namespace vx::prof {

class AccessMeter {
public:
  explicit AccessMeter(uint32_t instructionWord, uint8_t vectorBytes = 0);

  /// The same as MemoryModel::charge.
  void charge(const MemoryModel &model, model::LaneMask mask, const uint64_t *addresses,
              TrafficBySpace &traffic);

private:
  bool repeatsPattern(model::LaneMask mask, const uint64_t *addresses, uint64_t base) const;
  void takePattern(model::LaneMask mask, const uint64_t *addresses, uint64_t base);

  uint8_t bytes = 0;
  uint8_t vectorBytes;
  bool isAtomic = false;

  model::LaneMask patternMask = 0;
  /// From the address of the lowest active lane.
  model::Lanes<int64_t> distances{};
  int64_t leastDistance = 0;
  int64_t greatestDistance = 0;

  /// The part of a cost that depends on the position in a line.
  struct Placed {
    uint8_t transactions = 0; ///< 0 where not known yet.
    uint8_t nvidiaTaken = 0;
    uint8_t nvidiaFewest = 0;
  };

  /// What the pattern costs in this space, apart from that.
  Space knownSpace = Space::Global;
  Traffic knownCost;
  std::array<Placed, MemoryModel::kLineBytes> byPosition{};
};

} // namespace vx::prof
