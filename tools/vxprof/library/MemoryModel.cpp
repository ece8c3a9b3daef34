#include "tools/vxprof/library/MemoryModel.h"

#include "isa/model/Grid.h"

#include <algorithm>

namespace vx::prof {
namespace {

using model::kLanes;
using model::LaneMask;
using model::SetBits;

constexpr uint64_t kStackWordBytes = 8;

/// How many different pieces of the given size the addresses fall in.
unsigned countPieces(std::span<const uint64_t> sortedAddresses, uint64_t pieceBytes) {
  unsigned count = 1;
  for (size_t index = 1; index < sortedAddresses.size(); ++index)
    count += (sortedAddresses[index] ^ sortedAddresses[index - 1]) >= pieceBytes;
  return count;
}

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

  model::Lanes<uint64_t> storage;
  size_t count = 0;
  for (const unsigned lane : SetBits(lanes)) {
    const uint64_t address = access.addresses[lane];
    storage[count++] = space == Space::Stack ? interleaved(address) : address;
  }
  const std::span sorted(storage.data(), count);
  if (!std::ranges::is_sorted(sorted))
    std::ranges::sort(sorted);

  const bool isShared = space == Space::Shared;
  cost.transactions = isShared ? busiestBank(sorted) : countPieces(sorted, kLineBytes);

  // No program can make a lane's stack lie closer to its neighbour's than a word.
  const uint64_t unitBytes = space == Space::Stack ? kStackWordBytes : access.bytes;
  const uint64_t distinctBytes = countPieces(sorted, unitBytes) * unitBytes;
  const uint64_t passBytes = isShared ? banks * kBankBytes : kLineBytes;
  cost.fewestTransactions = (distinctBytes + passBytes - 1) / passBytes;
  return cost;
}

/// An access of 8 bytes uses two banks alike, so the first stands for both.
unsigned MemoryModel::busiestBank(std::span<const uint64_t> sortedAddresses) const {
  std::array<uint8_t, kMaxBanks> rows{};
  uint8_t most = 0;
  uint64_t previousCell = UINT64_MAX;
  for (const uint64_t address : sortedAddresses) {
    const uint64_t cell = address / kBankBytes;
    if (cell != previousCell)
      most = std::max(most, ++rows[cell & (banks - 1)]);
    previousCell = cell;
  }
  return most;
}

} // namespace vx::prof
