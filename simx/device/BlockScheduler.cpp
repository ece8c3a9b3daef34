#include "simx/device/BlockScheduler.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace vx::simx {
namespace {

// All times are in warp instructions.

/// Short blocks are claimed several at once, about this much work at a time.
constexpr uint64_t kTimePerClaim = 64 << 10;
/// How often the kernel is told how hot it is.
constexpr uint64_t kTimePerNote = 4 << 10;
constexpr uint64_t kTimeBeforeYield = 64 << 10;

/// Over all workers, which bounds the memory that waiting blocks take.
constexpr uint64_t kMaxResidentWarps = 4096;
/// A block may wait for those with lower numbers. So blocks are shuffled in batches that can all be
/// resident.
constexpr uint64_t kShuffledWarps = kMaxResidentWarps / 2;

} // namespace

void Tally::add(const Tally &other) {
  byCore.resize(std::max(byCore.size(), other.byCore.size()));
  for (size_t core = 0; core < other.byCore.size(); ++core)
    byCore[core] += other.byCore[core];
  warpInstructions += other.warpInstructions;
  translatedInstructions += other.translatedInstructions;
}

void BlockScheduler::begin(
    Dispatcher &launch,
    const std::function<std::unique_ptr<Watcher>(const Commons &)> &makeWatcher) {
  dispatcher = &launch;
  executableVersion.reset();
  noted = {};
  claimed = {};
  shuffled.clear();
  running = seated = current = 0;
  passStart = finished = lastChange = lastYield = 0;
  tally.byCore.assign(options.shape.cores, {});

  commons.tracksFloatFlags = launch.tracksFloatFlags;
  commons.startTime = launch.startTime;
  commons.beginLaunch(options.shape, launch.launch);
  watcher = makeWatcher(commons);
  pacing = watcher ? watcher->pacing() : Pacing{};
  patience = pacing.shortestPatience;
}

bool BlockScheduler::step() {
  while (running < pacing.residents && !dispatcher->hasFailed() && startBlock()) {
  }
  if (dispatcher->hasFailed())
    return false;
  if (running == 0) {
    noteProgress();
    return false;
  }

  const Resident &resident = residents[current];
  const Block::Outcome outcome = runSlice(resident);
  const bool hasFailed = dispatcher->hasFailed();
  if (watcher && (hasFailed || outcome == Block::Outcome::Finished))
    watcher->blockEnded(resident.number, dispatcher->firstFault().kind);
  if (hasFailed)
    return false;

  if (outcome == Block::Outcome::Finished)
    retireCurrent();
  else
    ++current;
  if (outcome == Block::Outcome::Busy)
    giveWayToOtherThreads();
  if (current == running)
    endPass();
  return true;
}

void BlockScheduler::fail(const std::exception &error) {
  if (watcher)
    watcher->noteFailure(error);
  dispatcher->giveUp(error);
}

const Tally &BlockScheduler::end() {
  watcher = nullptr;
  executable = nullptr;
  residents.resize(std::min<size_t>(residents.size(), 1));
  tally.warpInstructions = now();
  tally.translatedInstructions = commons.translatedInstructions;
  return tally;
}

bool BlockScheduler::startBlock() {
  if (claimed.empty() && shuffled.empty() && dispatcher->unclaimedBlocks() == 0)
    return false;
  if (running == seated) {
    const std::optional<Seat> seat = dispatcher->claimSeat();
    if (!seat)
      return false;
    if (seated == residents.size())
      residents.push_back({std::make_unique<Block>(commons)});
    residents[seated].number = seated;
    residents[seated++].block->takeSeat(*dispatcher, *seat, watcher.get());
  }

  const std::optional<uint64_t> number = takeBlockNumber();
  if (!number)
    return false;
  const Resident &resident = residents[running++];
  resident.block->start(*number);
  newest = resident.block.get();
  if (watcher) {
    watcher->warpsStarted(resident.number, resident.block->startedWarps());
    watcher->blockStarted(resident.number, *number);
  }
  lastChange = now();
  return true;
}

std::optional<uint64_t> BlockScheduler::takeBlockNumber() {
  if (claimed.empty() && shuffled.empty())
    claimed = dispatcher->claimBlocks(blocksToClaim());
  if (!pacing.shuffles)
    return claimed.empty() ? std::nullopt : std::optional(claimed.first++);

  while (!claimed.empty())
    shuffled.push_back(claimed.first++);
  if (shuffled.empty())
    return std::nullopt;
  const uint64_t number = std::exchange(shuffled[watcher->pick(shuffled.size())], shuffled.back());
  shuffled.pop_back();
  return number;
}

uint64_t BlockScheduler::blocksToClaim() const {
  if (pacing.shuffles)
    return kShuffledWarps / commons.grid.blockWarps;
  // Without a seat for each, blocks claimed ahead could be kept from starting.
  if (!commons.grid.privateHarts || running != 0)
    return 1;
  const uint64_t byTime = kTimePerClaim * finished / (now() + 1);
  const uint64_t byShare = dispatcher->unclaimedBlocks() / (uint64_t{4} * options.threads);
  return std::max<uint64_t>(std::min(byTime, byShare), 1);
}

Block::Outcome BlockScheduler::runSlice(const Resident &resident) {
  Block &block = *resident.block;
  const Counters before = commons.counters;
  Block::Outcome outcome = Block::Outcome::Busy;
  do {
    if (dispatcher->isInterrupted()) {
      block.report(isa::FaultKind::Interrupted);
      break;
    }
    if (watcher)
      watcher->blockEntered(resident.number);
    if (dispatcher->kernel)
      block.translateWith(*dispatcher->kernel, newestExecutable());
    const uint64_t firstClaimed = claimed.first;
    outcome = block.runRound(running == 1 && &block == newest ? &claimed : nullptr);
    if (claimed.first != firstClaimed) {
      finished += claimed.first - firstClaimed;
      lastChange = now();
    }
    if (now() - noted.instructions >= kTimePerNote)
      noteProgress();
    // The first slice is short, so that the worker can soon ask for help.
  } while (outcome == Block::Outcome::Progressed && !dispatcher->hasFailed() &&
           now() - before.warpInstructions < std::min(pacing.slice, before.warpInstructions));
  tally.byCore[block.core()] += commons.counters - before;
  return outcome;
}

void BlockScheduler::retireCurrent() {
  Resident *first = residents.data();
  std::rotate(first + current, first + current + 1, first + running--);
  ++finished;
  lastChange = now();
  // Where blocks are just long, starting more would only keep them from idle threads.
  patience = std::clamp(2 * now() / finished, pacing.shortestPatience, pacing.longestPatience);
}

void BlockScheduler::endPass() {
  current = 0;
  // Blocks that wait for other cores execute nothing, so no time would pass for them.
  const bool isIdle = std::exchange(passStart, now()) == now() && !pacing.shuffles;
  const bool spins = watcher && watcher->seesSpinning();
  if (running == 0 || (watcher && watcher->holdsWarps()))
    return;
  if (spins)
    relieve();
  else if ((isIdle || shouldStartAnother()) && !startBlock() && isIdle)
    std::this_thread::yield();
}

bool BlockScheduler::shouldStartAnother() const {
  const Grid &grid = commons.grid;
  const uint64_t waited = now() - lastChange;
  const uint64_t members = dispatcher->members.load(std::memory_order_relaxed);
  if (running * members < uint64_t{grid.shape.cores} * grid.blocksPerCore())
    return waited >= patience;
  return waited >= pacing.longestPatience && hasRoomForAnother();
}

bool BlockScheduler::hasRoomForAnother() const {
  return (running + 1) * commons.grid.blockWarps * options.threads <= kMaxResidentWarps;
}

/// The blocks may be waiting for some that have not started.
void BlockScheduler::relieve() {
  const size_t before = running;
  while (running < 2 * before && hasRoomForAnother() && startBlock()) {
  }
  if (running > before)
    return watcher->noteRelief();

  std::vector<unsigned> numbers;
  for (const Resident &resident : std::span(residents).first(running))
    numbers.push_back(resident.number);
  if (watcher->givesUpOn(numbers))
    residents.front().block->report(isa::FaultKind::Interrupted);
}

/// A busy block may be spinning on one whose thread has no CPU. If other processes are the cause,
/// yielding at every turn would also starve a block that computes, so that gets ever rarer.
void BlockScheduler::giveWayToOtherThreads() {
  if (dispatcher->members.load(std::memory_order_relaxed) < 2)
    return;
  lastYield = std::max(lastYield, lastChange);
  if (options.threads <= options.cpus &&
      now() - lastYield < std::max(kTimeBeforeYield, lastYield - lastChange))
    return;
  lastYield = now();
  std::this_thread::yield();
}

const std::shared_ptr<const jit::Executable> &BlockScheduler::newestExecutable() {
  jit::Kernel &kernel = *dispatcher->kernel;
  if (const uint32_t version = kernel.version();
      std::exchange(executableVersion, version) != version)
    executable = kernel.executable();
  return executable;
}

void BlockScheduler::noteProgress() {
  const Noted last = std::exchange(noted, {now(), commons.translatedInstructions});
  const uint64_t translated = noted.translated - last.translated;
  if (dispatcher->kernel)
    dispatcher->kernel->noteProgress(noted.instructions - last.instructions - translated,
                                     translated, commons);
}

} // namespace vx::simx
