#include "simx/device/Block.h"

#include <cstring>

#include <algorithm>

namespace vx::simx {
namespace {

using isa::FaultKind;

/// Shifts each warp's stacks against the last one's, or their busy ends would share cache sets.
constexpr size_t kStackSkewBytes = 5 * kStackRowBytes;

isa::ThreadFrames framesOf(const Warp &warp, unsigned lane) {
  constexpr Reg kFramePointerReg = 8;
  isa::ThreadFrames frames{warp.peek(kReturnAddressReg, lane),
                           warp.peek(kStackPointerReg, lane),
                           warp.peek(kFramePointerReg, lane),
                           {}};
  const uint64_t bottom = stackBottom(warp, lane);
  const uint64_t top = bottom + warp.stackWindow.size;
  // After an overflow the stack pointer lies a little below the stack.
  if (frames.stackPointer % kStackWordBytes != 0 || top - frames.stackPointer > 2 * (top - bottom))
    return frames;
  for (uint64_t at = frames.stackPointer; at < top; at += kStackWordBytes) {
    uint32_t &word = frames.stack.emplace_back();
    if (at >= bottom)
      std::memcpy(&word, warp.memory.stackRows + stackRowOffset(at - bottom, lane), sizeof word);
  }
  return frames;
}

/// How long translated code keeps a block, in warp instructions: so that a request to stop is
/// heard, and less if it may be spinning on another block of this thread.
constexpr uint64_t kTimeAlone = 64 << 10;
constexpr uint64_t kTimeInCompany = 4 << 10;

void interpretPlainly(Warp &warp) {
  NoObserver nobody;
  while (warp.canRun())
    interpret(warp, nobody);
}

} // namespace

void Block::takeSeat(Dispatcher &launch, Seat newSeat, Watcher *launchWatcher) {
  watcher = launchWatcher;
  dispatcher = &launch;
  seat = newSeat;
  placedWarps = 0;
  translated.reset();
}

void Block::placeWarps(unsigned count) {
  const Grid &grid = commons.grid;
  const size_t warpStackBytes = grid.stackBytes() * kLanes;
  for (; placedWarps < count; ++placedWarps) {
    const unsigned rank = placedWarps;
    if (rank == slots.size())
      warps.push_back(&slots.emplace_back(std::make_unique_for_overwrite<Slot>())->warp);
    const uint32_t warpSlot = seat.blockSlot * grid.blockWarps + rank;
    const size_t skew = rank * kStackSkewBytes;
    const size_t warpNumber = size_t{seat.core} * grid.shape.warpsPerCore + warpSlot;
    const AddressSpace memory{
        .shared = sharedMemory.reserve(grid.shape.sharedBytesPerCore),
        .stackRows = grid.privateHarts
                         ? slots[rank]->privateStacks.reserve(warpStackBytes + skew) + skew
                         : dispatcher->coreStacks + warpNumber * warpStackBytes};
    Warp &placed = warp(rank);
    placed.commons = &commons;
    placed.barriers = &barriers;
    placed.place(grid,
                 {seat.core, warpSlot, seat.blockSlot, rank, seat.blockSlot * grid.sharedBytes},
                 memory);
  }
}

void Block::start(uint64_t number) {
  const Grid &grid = commons.grid;
  if (dispatcher->hasCoreForEachBlock())
    takeSeat(*dispatcher, {static_cast<uint32_t>(number), 0}, watcher);
  placeWarps(grid.blockWarps);
  index = grid.blockIndex(number);
  barriers.reset(lowBits(grid.blockWarps));
  stalledWarps = 0;
  coreBarrierRound.reset();
  for (unsigned rank = 0; rank < grid.blockWarps; ++rank)
    startWarp(warp(rank), grid.lanesOf(rank));
}

inline void Block::startWarp(Warp &starting, LaneMask lanes) {
  starting.beginBlock(index);
  starting.mask = lanes;
  if (starting.regs.active != lanes)
    commons.engine.setMask(starting, lanes);
}

void Block::translateWith(jit::Kernel &kernel,
                          const std::shared_ptr<const jit::Executable> &executable) {
  translated.use(kernel, executable, std::span(warps).first(commons.grid.blockWarps));
}

bool Block::interpretTurn(Warp &running, Round &round) {
  const int64_t fuel = std::max<int64_t>(round.turnLength - round.used, 1);
  running.status = WarpStatus::Running;
  running.fuel = running.fuelWhenCounted = fuel;
  try {
    runWarp(running);
  } catch (const WarpFault &fault) {
    running.count();
    dispatcher->report(running.record(fault, running.next->pc), framesOf(running, fault.lane));
    return false;
  }
  running.count();
  round.used += fuel - running.fuel;
  if (running.status == WarpStatus::Paused)
    round.turnLength = std::min(round.turnLength, round.used + kPaceSlack);
  if (!translated.holds(running.placement.rank))
    round.endTurn();
  return true;
}

Block::Outcome Block::runRound(BlockRange *following) {
  bool progressed = stalledWarps != 0 && resumeStalledWarps();
  const uint64_t end =
      commons.counters.warpInstructions + (following != nullptr ? kTimeAlone : kTimeInCompany);
  for (Round round{barriers.runnable() & ~stalledWarps}; round.pending != 0;) {
    if (const unsigned rank = lowestLane(round.pending); !translated.holds(rank)) {
      if (!interpretTurn(warp(rank), round))
        return Outcome::Finished;
      progressed |= warp(rank).status != WarpStatus::Running;
      continue;
    }
    if (!dispatcher->hasEnteredTranslation.load(std::memory_order_relaxed))
      dispatcher->hasEnteredTranslation = true;
    const bool keepsSeat = following != nullptr && !dispatcher->hasCoreForEachBlock();
    const auto [started, passedBarrier] =
        translated.run(round,
                       {stalledWarps != 0, end - std::min(end, commons.counters.warpInstructions),
                        keepsSeat ? following->end - following->first : 0},
                       index);
    if (keepsSeat)
      following->first += started;
    progressed |= passedBarrier;
  }

  if (barriers.live() == 0) {
    if (dispatcher->hasCoreForEachBlock())
      dispatcher->finishCore();
    return Outcome::Finished;
  }
  // Stalled warps go on only once all live warps are stalled.
  if ((barriers.runnable() & ~stalledWarps) == 0 && stalledWarps != barriers.live())
    report(FaultKind::BarrierDeadlock);
  return progressed ? Outcome::Progressed : Outcome::Busy;
}

inline void Block::runWarp(Warp &running) {
  if (translated.isActive())
    translated.interpret(running);
  else if (watcher != nullptr)
    watcher->run(running);
  else
    interpretPlainly(running);
  if (running.status == WarpStatus::Retired)
    barriers.retire(running.placement.rank);
  else if (running.status == WarpStatus::Spawning || running.status == WarpStatus::AtCoreBarrier)
    stall(running);
}

void Block::stall(Warp &stalled) {
  // Both instructions treat the block as all that there is on its core.
  const bool spawns = stalled.status == WarpStatus::Spawning;
  const bool ownsCore = dispatcher->hasCoreForEachBlock() || (spawns && commons.grid.privateHarts);
  if (!ownsCore || (spawns && stalled.placement.rank != 0)) {
    stalled.next = &commons.code.at(stalled.stoppedAt);
    stalled.fail(FaultKind::IllegalInstruction);
  }
  stalledWarps |= 1U << stalled.placement.rank;
}

bool Block::resumeStalledWarps() {
  if (stalledWarps != barriers.live())
    return false;
  Warp &first = warp(lowestLane(stalledWarps));
  return first.status == WarpStatus::Spawning ? spawn(first) : passCoreBarrier(first);
}

bool Block::spawn(Warp &parent) {
  if (!std::has_single_bit(stalledWarps)) {
    report(FaultKind::BarrierDeadlock);
    return false;
  }
  const unsigned count = std::min<uint64_t>(parent.requestedCount, commons.grid.shape.warpsPerCore);
  translated.release();
  translated.reset();
  placeWarps(count);
  for (unsigned rank = 1; rank < count; ++rank) {
    Warp &child = warp(rank);
    startWarp(child, 1);
    child.next = &commons.code.at(parent.requestedPc);
    child.scratch = parent.scratch;
  }
  barriers.addWarps(lowBits(count));
  stalledWarps = 0;
  return true;
}

bool Block::passCoreBarrier(const Warp &first) {
  if (!coreBarrierRound)
    coreBarrierRound = dispatcher->arriveAtCoreBarrier(first.requestedCount);
  if (*coreBarrierRound == dispatcher->coreBarrierRound()) {
    if (dispatcher->isCoreBarrierStuck(*coreBarrierRound))
      report(FaultKind::BarrierDeadlock);
    return false;
  }
  coreBarrierRound.reset();
  stalledWarps = 0;
  return true;
}

void Block::report(FaultKind kind) {
  translated.release();
  const Warp &first = warp(lowestLane(barriers.live()));
  const uint64_t pc = kind == FaultKind::BarrierDeadlock ? first.stoppedAt : first.next->pc;
  dispatcher->report(first.record({kind, lowestLane(first.mask), {}}, pc));
}

} // namespace vx::simx
