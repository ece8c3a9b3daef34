#include "simx/device/Dispatcher.h"

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace vx::simx {

BlockRange Dispatcher::claimBlocks(uint64_t count) {
  if (unclaimedBlocks() == 0)
    return {};
  const uint64_t first = nextBlock.fetch_add(count, std::memory_order_relaxed);
  return {std::min(first, grid.blockCount), std::min(first + count, grid.blockCount)};
}

uint64_t Dispatcher::unclaimedBlocks() const {
  return grid.blockCount - std::min(nextBlock.load(std::memory_order_relaxed), grid.blockCount);
}

std::optional<Seat> Dispatcher::claimSeat() {
  const uint64_t number = nextSeat.fetch_add(1, std::memory_order_relaxed);
  const uint32_t cores = grid.shape.cores;
  if (grid.privateHarts || hasCoreForEachBlock())
    return Seat{static_cast<uint32_t>(number % cores), 0};
  if (number >= uint64_t{cores} * grid.blocksPerCore())
    return std::nullopt;
  return Seat{static_cast<uint32_t>(number % cores), static_cast<uint32_t>(number / cores)};
}

uint64_t Dispatcher::arriveAtCoreBarrier(uint64_t count) {
  const std::lock_guard lock(mutex);
  if (++arrivals < count)
    return round;
  arrivals = 0;
  return round++;
}

bool Dispatcher::isCoreBarrierStuck(uint64_t waitingRound) {
  const std::lock_guard lock(mutex);
  return round == waitingRound && arrivals == unfinished;
}

void Dispatcher::finishCore() {
  const std::lock_guard lock(mutex);
  --unfinished;
}

void Dispatcher::report(const isa::Fault &newFault, isa::ThreadFrames newFrames) {
  const auto order = [](const isa::Fault &of) {
    return std::tie(of.block[2], of.block[1], of.block[0]);
  };
  const std::lock_guard lock(mutex);
  if (!failed || order(newFault) < order(fault)) {
    fault = newFault;
    frames = std::move(newFrames);
  }
  failed = true;
}

void Dispatcher::giveUp(const std::exception &error) {
  std::fprintf(stderr, "simx: cannot go on with kernel '%s': %s\n", launch.kernelName,
               error.what());
  report({.kind = isa::FaultKind::Interrupted});
}

isa::Fault Dispatcher::firstFault() {
  const std::lock_guard lock(mutex);
  return fault;
}

} // namespace vx::simx
