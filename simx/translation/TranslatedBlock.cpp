#include "simx/translation/TranslatedBlock.h"

#include "simx/translation/Transfer.h"
#include "simx/translation/Windows.h"

#include <utility>

namespace vx::simx::jit {
namespace {

// All times are in warp instructions.

/// What moving one register into a frame and out again costs, in the interpreter's instructions.
constexpr int64_t kTimePerBinding = 12;
/// Interpreting earns one credit in this many instructions, and translated code one in each.
constexpr int64_t kInterpretedPerCredit = 8;
constexpr int64_t kMaxCredit = 64 << 10;

/// In one launch. A site that needs more alternates between regions.
constexpr uint8_t kMaxWindowMoves = 16;

constexpr uint64_t kNoBarrier = ~uint64_t{0};

} // namespace

void TranslatedBlock::reset() {
  executable = nullptr;
  resident = 0;
}

void TranslatedBlock::use(Kernel &newKernel, const std::shared_ptr<const Executable> &newExecutable,
                          std::span<Warp *const> blockWarps) {
  warps = blockWarps;
  if (newExecutable == executable)
    return;
  release();
  kernel = &newKernel;
  executable = newExecutable;
  prepared = justLeft = 0;
  credit = kMaxCredit;
  miss = nullptr;
  if (executable)
    prepareTeam();
}

void TranslatedBlock::prepareTeam() {
  const Translation &translation = executable->translation;
  const Warp &first = *warps.front();
  const Grid &grid = *first.grid;
  const size_t teamBytes =
      (sizeof(Team) + translation.sites.size() * sizeof(SiteState) + 63) / 64 * 64;
  teamStart = storage.reserve(teamBytes + grid.blockWarps * translation.frameBytes());
  Team &shared = team();
  shared.gridDim = grid.gridDim;
  shared.codeAddress = kernel->region().address;
  shared.codeHost = kernel->region().host;
  shared.frames = teamStart + teamBytes;
  shared.frameBytes = translation.frameBytes();
  shared.translation = &translation;

  windowMoves.assign(translation.sites.size(), 0);
  for (uint32_t number = 0; number < translation.sites.size(); ++number) {
    const Site &site = translation.sites[number];
    if (site.kind == Site::Routed) {
      shared.sites()[number] = {{}, executable->routineOf(site)};
      continue;
    }
    std::atomic<uint64_t> &last = executable->lastAddressOf(number);
    const uint64_t address = likelyAddress(site, first, last.load(std::memory_order_relaxed));
    last.store(address, std::memory_order_relaxed);
    shared.sites()[number] = {windowAround(translation, site, first, address), nullptr};
  }
}

void TranslatedBlock::release() {
  for (const unsigned rank : SetBits(resident))
    leave(rank, executable->checkpointOf(frameOf(rank).resume));
}

void TranslatedBlock::leave(unsigned rank, const Checkpoint &checkpoint) {
  moveOutOfFrame(team(), checkpoint, frameOf(rank), *warps[rank]);
  resident &= ~(1U << rank);
}

bool TranslatedBlock::tryToEnter(Warp &warp) {
  const unsigned rank = warp.placement.rank;
  const Grid &grid = *warp.grid;
  if ((credit < 0 && !kernel->isInsisting()) || rank >= grid.blockWarps ||
      warp.dynamicRounding != 0 || warp.scratch != grid.arguments || warp.stackWindow.size == 0)
    return false;
  Frame &frame = frameOf(rank);
  if ((prepared >> rank & 1) == 0)
    prepareFrame(frame, warp);
  prepared |= 1U << rank;

  for (const uint32_t entry : executable->entriesAt(warp.next->pc - team().codeAddress)) {
    const Checkpoint &checkpoint = executable->checkpointOf(entry);
    if (checkpoint.callPath != warp.callPath)
      continue;
    credit -= kTimePerBinding * (checkpoint.bindingCount + 1);
    if (moveIntoFrame(team(), checkpoint, warp, frame)) {
      frame.resume = entry;
      resident |= 1U << rank;
      return true;
    }
  }
  return false;
}

void TranslatedBlock::interpret(Warp &warp) {
  const uint64_t codeAddress = team().codeAddress;
  const WarpSet self = 1U << warp.placement.rank;
  const int64_t fuel = warp.fuel;
  bool mayEnter = (std::exchange(justLeft, justLeft & ~self) & self) == 0;
  for (bool mayGiveWay = false; !mayGiveWay || warp.canRun(); mayEnter = true) {
    Op &op = *warp.next;
    // A loop that falls into its head has no branch at which either side would end the turn.
    if (mayEnter && executable->hasEntryAt(op.pc - codeAddress) &&
        (!warp.canRun() || tryToEnter(warp)))
      break;
    prepare(warp, op);
    if (mustPause(warp, op))
      break;
    if (miss != nullptr && op.pc - codeAddress == miss->culprit)
      moveWindow(warp, op);
    --warp.fuel;
    mayGiveWay = op.isControl;
    warp.next = op.handler(warp, op);
  }
  credit = std::min(credit + (fuel - warp.fuel) / kInterpretedPerCredit + 1, kMaxCredit);
}

void TranslatedBlock::moveWindow(const Warp &warp, const Op &op) {
  const Exit &exit = *std::exchange(miss, nullptr);
  const Site &site = executable->translation.sites[exit.detail];
  const unsigned lane = lowestLane(warp.mask);
  const uint64_t address = warp.peek(op.a, lane) + op.immediate -
                           (site.kind == Site::StackRow ? stackBottom(warp, lane) : 0);
  executable->lastAddressOf(exit.detail).store(address, std::memory_order_relaxed);

  SiteWindow &window = team().sites()[exit.detail].window;
  const SiteWindow old =
      std::exchange(window, windowAround(executable->translation, site, warp, address));
  if (window.first != old.first && windowMoves[exit.detail] < kMaxWindowMoves) {
    ++windowMoves[exit.detail];
    return;
  }
  kernel->warn({site.leader, site.afterMisses});
}

TranslatedBlock::Progress TranslatedBlock::run(Round &round, const Leeway &leeway, Index3 &index) {
  const uint64_t spareBlocks = leeway.spareBlocks;
  const Warp &first = *warps.front();
  const BarrierRequest usual{first.placement.blockSlot, 0, false, first.grid->blockWarps};
  const std::optional<WarpSet> waiting =
      leeway.hasStalledWarps ? std::nullopt : barriers.waitingOnlyAt(usual);
  const WarpSet live = barriers.live();
  Team &shared = team();
  shared.idleLanes = 0;
  shared.turnStart = -round.used;
  shared.turnEnd = round.turnLength - round.used;
  shared.deadline = waiting ? leeway.time : 0;
  shared.turnLength = round.turnLength;
  shared.clock = commons.startTime + commons.counters.warpInstructions;
  shared.pending = round.pending;
  shared.live = live;
  shared.waiting = waiting.value_or(0);
  shared.resident = resident;
  shared.openings = 0;
  shared.barrier = waiting ? usual.slot : kNoBarrier;
  shared.blocksLeft = spareBlocks;
  shared.blockIndex = index;

  const Exit &exit = executable->translation.exits[executable->code()(shared)];

  commons.counters += {shared.executed, shared.executed * kLanes - shared.idleLanes};
  commons.translatedInstructions += shared.executed;
  credit = std::min<int64_t>(credit + shared.executed, kMaxCredit);
  round = {shared.pending, static_cast<int64_t>(shared.turnLength),
           static_cast<int64_t>(shared.executed) - shared.turnStart};

  const Progress progress{spareBlocks - shared.blocksLeft,
                          shared.live != live || shared.openings != 0 ||
                              shared.waiting != waiting.value_or(0) ||
                              shared.blocksLeft != spareBlocks};
  if (progress.blocksStarted != 0) {
    index = shared.blockIndex;
    barriers.reset(lowBits(usual.operand));
    for (Warp *warp : warps)
      warp->beginBlock(index);
  }
  if (waiting)
    barriers.catchUp(usual, shared.live, shared.waiting, shared.openings);
  else
    for (const unsigned rank : SetBits(live & ~shared.live))
      barriers.retire(rank);
  if (exit.kind == Exit::Scheduler)
    round.used = 0;
  else
    handle(exit, round);
  return {progress.blocksStarted, progress.passedBarrier || exit.kind == Exit::Barrier};
}

void TranslatedBlock::handle(const Exit &exit, Round &round) {
  const unsigned rank = lowestLane(round.pending);
  if (exit.kind == Exit::Barrier && passUnusualBarrier(exit, rank))
    return round.endTurn();

  const Checkpoint &checkpoint = executable->translation.checkpoints[exit.checkpoint];
  leave(rank, checkpoint);
  justLeft |= 1U << rank;
  kernel->noteExit(kTimePerBinding * (checkpoint.bindingCount + 1));
  if (exit.kind == Exit::Access)
    miss = &exit;
  else if (exit.kind == Exit::Bet || exit.kind == Exit::Refusal)
    kernel->warn(
        {exit.culprit, exit.kind == Exit::Bet ? Caution::Careful : Caution::OverwritesSlot});
}

bool TranslatedBlock::passUnusualBarrier(const Exit &exit, unsigned rank) {
  Frame &frame = frameOf(rank);
  const auto [id, count] = team().barrierOperands;
  const auto request = BarrierRequest::tryToParse(warps[rank]->grid->shape, Action::Bar, id, count);
  if (!request || request->acrossCores)
    return false;
  barriers.arrive(*request, rank, /*waits=*/true);
  commons.counters += {1, static_cast<uint64_t>(std::popcount(frame.mask))};
  ++commons.translatedInstructions;
  frame.resume = exit.detail;
  frame.pauses = 0;
  return true;
}

} // namespace vx::simx::jit
