#include "tools/vxprof/library/MemoryModel.h"

#include "isa/model/Grid.h"
#include "tools/vxprof/library/NvidiaModel.h"

#include <algorithm>

namespace vx::prof {
namespace {

using model::kLanes;
using model::LaneMask;
using model::SetBits;

constexpr uint64_t kStackWordBytes = 8;

} // namespace

MemoryModel::MemoryModel(const isa::Launch &launch, unsigned banks) : banks(banks) {
  const model::Grid grid({}, launch);
  stackLog2 = grid.stackLog2;
  hasPrivateStacks = grid.privateHarts;

  auto &[shared, stacks, arguments, constants] = windows;
  shared = {isa::kSharedWindowBase, isa::kSharedWindowBytes, Space::Shared};
  stacks = {isa::kStackWindowBase, isa::kStackTop - isa::kStackWindowBase, Space::Stack};
  // Other code than vxcc's may take its arguments from the midst of its data.
  if (const isa::Region *region = grid.findRegion(grid.arguments); region && grid.privateHarts)
    arguments = {region->address, region->size, Space::Constant};
  if (const isa::Region *region = grid.findRegion(grid.startAddress); region && !region->writable)
    constants = {region->address, region->size, Space::Constant};
}

Space MemoryModel::spaceOf(uint64_t address) const {
  for (const Window &window : windows)
    if (window.contains(address))
      return window.space;
  return Space::Global;
}

std::optional<Space> MemoryModel::uniformSpace(uint64_t first, uint64_t last) const {
  for (const Window &window : windows) {
    // A move from one thread's stack to another's is no move by whole lines.
    const bool isUniform = window.space != Space::Stack || hasPrivateStacks;
    if (window.contains(first))
      return isUniform && window.contains(last) ? std::optional(window.space) : std::nullopt;
    if (window.size != 0 && window.begin - first <= last - first)
      return std::nullopt;
  }
  return Space::Global;
}

/// The device stores a warp's stacks side by side, a word of each in turn.
uint64_t MemoryModel::interleaved(uint64_t stackAddress) const {
  const uint64_t depth = isa::kStackTop - 1 - stackAddress;
  const uint64_t hart = depth >> stackLog2;
  const uint64_t inStack = depth & model::lowBits(stackLog2);
  const uint64_t word = inStack / kStackWordBytes * kLanes + hart % kLanes;
  return ((hart - hart % kLanes) << stackLog2) + word * kStackWordBytes + inStack % kStackWordBytes;
}

void MemoryModel::charge(const Access &access, TrafficBySpace &traffic) const {
  std::array<LaneMask, kSpaceCount> lanes{};
  for (const unsigned lane : SetBits(access.mask))
    lanes[static_cast<size_t>(spaceOf(access.addresses[lane]))] |= LaneMask{1} << lane;
  for (size_t space = 0; space < kSpaceCount; ++space)
    if (lanes[space] != 0)
      traffic[space] += costOf(access, static_cast<Space>(space), lanes[space]);
}

Traffic MemoryModel::costOf(const Access &access, Space space, LaneMask lanes) const {
  const uint64_t laneCount = std::popcount(lanes);
  Traffic cost{.accesses = 1, .bytes = laneCount * access.bytes};
  if (access.isAtomic) {
    cost.transactions = cost.fewestTransactions = laneCount;
    return cost;
  }

  const SortedAddresses sorted(lanes, [&](unsigned lane) {
    return space == Space::Stack ? interleaved(access.addresses[lane]) : access.addresses[lane];
  });
  cost.nvidia = nvidiaCostOf(access, space, lanes, sorted);

  const bool isShared = space == Space::Shared;
  cost.transactions = isShared ? sorted.busiestBank(banks) : sorted.countPieces(kLineBytes);

  // No program can make a lane's stack lie closer to its neighbour's than a word.
  const uint64_t unitBytes = space == Space::Stack ? kStackWordBytes : access.bytes;
  const uint64_t distinctBytes = sorted.countPieces(unitBytes) * unitBytes;
  const uint64_t passBytes = isShared ? banks * kBankBytes : kLineBytes;
  cost.fewestTransactions = (distinctBytes + passBytes - 1) / passBytes;
  return cost;
}

} // namespace vx::prof
