#include "isa/model/AddressSpace.h"

#include <cstring>
#include <mutex>

namespace vx::model {
namespace {

using isa::FaultKind;
using Space = Location::Space;

Location locateOnStack(const AddressSpace &memory, const WarpState &warp, unsigned lane,
                       uint64_t address, unsigned bytes, FaultKind illegal) {
  const Grid &grid = *warp.grid;
  const uint64_t owner = (isa::kStackTop - 1 - address) >> grid.stackLog2;
  const uint64_t self = warp.hart(lane);
  const uint64_t coreHarts = uint64_t{grid.shape.warpsPerCore} * kLanes;
  if (grid.privateHarts ? owner != self : owner / coreHarts != warp.placement.core)
    throw WarpFault{owner > self ? FaultKind::StackOverflow : illegal, lane, address};

  const auto warpsAway = static_cast<int64_t>(owner / kLanes - self / kLanes);
  uint8_t *rows = memory.stackRows + warpsAway * static_cast<int64_t>(grid.stackBytes() * kLanes);
  const uint64_t offset = (address - isa::kStackTop) & (grid.stackBytes() - 1);
  return {Space::Stack, rows + stackRowOffset(offset, owner % kLanes), bytes};
}

} // namespace

bool Location::compareExchange(uint64_t &expected, uint64_t desired) const {
  if (space == Space::Global && bytes == 8)
    return as<uint64_t>().compare_exchange_strong(expected, desired);
  if (space == Space::Global) {
    auto word = static_cast<uint32_t>(expected);
    const bool exchanged = as<uint32_t>().compare_exchange_strong(word, desired);
    expected = word;
    return exchanged;
  }

  // A block stays on one host thread, but may reach into the stacks of a block on another.
  static std::mutex stackMutex;
  std::unique_lock lock(stackMutex, std::defer_lock);
  if (space == Space::Stack)
    lock.lock();
  if (const uint64_t found = load(); found != expected) {
    expected = found;
    return false;
  }
  store(desired);
  return true;
}

Location AddressSpace::locate(const WarpState &warp, unsigned lane, uint64_t address,
                              Operation operation) const {
  const unsigned bytes = bytesOf(operation.type);
  const bool writes = operation.writesMemory();
  const FaultKind illegal = writes ? FaultKind::IllegalStore : FaultKind::IllegalLoad;
  if (address % bytes != 0)
    throw WarpFault{writes ? FaultKind::MisalignedStore : FaultKind::MisalignedLoad, lane, address};

  if (isStackAddress(address))
    return locateOnStack(*this, warp, lane, address, bytes, illegal);
  if (const uint64_t offset = address - warp.sharedBase(); offset < warp.grid->sharedBytes)
    return {Space::Shared, shared + offset, bytes};
  const isa::Region *region = warp.grid->findRegion(address);
  if (region == nullptr || (writes && !region->writable))
    throw WarpFault{illegal, lane, address};
  return {Space::Global, region->host + (address - region->address), bytes};
}

uint32_t fetch(const WarpState &warp, uint64_t pc) {
  const isa::Region *region = warp.grid->findRegion(pc);
  if (region == nullptr || pc % isa::kInstructionBytes != 0)
    warp.fail(FaultKind::IllegalFetch);
  uint32_t word = 0;
  std::memcpy(&word, region->host + (pc - region->address), sizeof word);
  return word;
}

} // namespace vx::model
