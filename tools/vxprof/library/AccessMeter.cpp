#include "tools/vxprof/library/AccessMeter.h"

#include "isa/model/Operation.h"

#include <algorithm>
#include <utility>

namespace vx::prof {

using model::LaneMask;

AccessMeter::AccessMeter(uint32_t instructionWord, uint8_t vectorBytes) : vectorBytes(vectorBytes) {
  if (const std::optional<isa::Instruction> instruction = isa::decode(instructionWord)) {
    const model::Operation operation = model::operationOf(instruction->opcode);
    bytes = model::bytesOf(operation.type);
    isAtomic = operation.isAtomic();
  }
}

bool AccessMeter::repeatsPattern(LaneMask mask, const uint64_t *addresses, uint64_t base) const {
  if (mask != patternMask)
    return false;
  uint64_t differences = 0;
  if (mask == model::kAllLanes) {
    for (unsigned lane = 0; lane < model::kLanes; ++lane)
      differences |= addresses[lane] - base - distances[lane];
  } else {
    for (const unsigned lane : model::SetBits(mask))
      differences |= addresses[lane] - base - distances[lane];
  }
  return differences == 0;
}

void AccessMeter::takePattern(LaneMask mask, const uint64_t *addresses, uint64_t base) {
  patternMask = mask;
  leastDistance = greatestDistance = 0;
  for (const unsigned lane : model::SetBits(mask)) {
    distances[lane] = static_cast<int64_t>(addresses[lane] - base);
    leastDistance = std::min(leastDistance, distances[lane]);
    greatestDistance = std::max(greatestDistance, distances[lane]);
  }
  byPosition = {};
}

void AccessMeter::charge(const MemoryModel &model, LaneMask mask, const uint64_t *addresses,
                         TrafficBySpace &traffic) {
  const Access access{bytes, isAtomic, mask, addresses, vectorBytes};
  const uint64_t base = addresses[model::lowestLane(mask)];
  if (!repeatsPattern(mask, addresses, base))
    takePattern(mask, addresses, base);

  const std::optional<Space> space =
      model.uniformSpace(base + leastDistance, base + greatestDistance);
  if (!space)
    return model.charge(access, traffic);
  if (*space != knownSpace) {
    knownSpace = *space;
    byPosition = {};
  }

  Placed &placed = byPosition[base % MemoryModel::kLineBytes];
  if (placed.transactions == 0) {
    knownCost = model.costOf(access, *space, mask);
    placed.transactions = std::exchange(knownCost.transactions, 0);
    placed.nvidiaTaken = std::exchange(knownCost.nvidia.taken, 0);
    placed.nvidiaFewest = std::exchange(knownCost.nvidia.fewest, 0);
  }
  Traffic &sum = traffic[static_cast<size_t>(*space)];
  sum += knownCost;
  sum.transactions += placed.transactions;
  sum.nvidia += {placed.nvidiaTaken, placed.nvidiaFewest};
}

} // namespace vx::prof
