// One block runs at a time, to its end, unless it waits for others: then more are started beside
// it. So a program has the same schedule in every run. When shuffling, several blocks are resident,
// and the seed picks the order in which they start and take turns.

#include "tools/vxcheck/checker/Scheduler.h"

#include "simx/device/Block.h"
#include "simx/device/FloatEnvironment.h"
#include "simx/device/Options.h"
#include "tools/vxcheck/checker/Checker.h"
#include "tools/vxcheck/checker/Deadlock.h"

namespace vx::check {
namespace {

using isa::FaultKind;

/// As in simx.
constexpr uint64_t kMaxResidentWarps = 4096;
/// A block may wait for those with lower numbers. So blocks are shuffled in batches that can all be
/// resident.
constexpr uint64_t kShuffledWarps = kMaxResidentWarps / 2;
constexpr size_t kShuffledResidents = 4;

// In warp instructions: how long a block that passes barriers keeps its turn, and how long blocks
// that do not seem to spin run before another is started.
constexpr uint64_t kTimePerSlice = 32 << 10;
constexpr uint64_t kPatience = 16 << 20;

} // namespace

class Scheduler::Relay final : public simx::Runner {
public:
  simx::Runner *target = nullptr;

  void run(simx::Warp &warp) override { target->run(warp); }
};

/// One launch.
class Scheduler::Run {
public:
  Run(Scheduler &owner, simx::Dispatcher &dispatcher, std::shared_ptr<Program> program)
      : owner(owner), dispatcher(dispatcher), grid(dispatcher.grid),
        random(owner.settings.shuffles ? &owner.random : nullptr),
        launch(owner.settings, owner.reporter, std::move(program), grid,
               isa::dynamicSharedBytes(dispatcher.launch)),
        watchdog(owner.settings.patienceSeconds), checker(launch, owner.buffers, watchdog, random) {
    owner.relay->target = &checker;
  }

  void toEnd() {
    while (!dispatcher.hasFailed()) {
      startBlocks(random ? kShuffledResidents : 1);
      if (running.empty())
        break;
      const uint64_t before = now();
      runEach();
      watchdog.update(now());
      // Blocks that wait for other cores execute nothing.
      if (watchdog.seesSpinning() || (now() == before && !random))
        relieve();
      else if (now() - lastChange > kPatience)
        startBlocks(running.size() + 1);
    }
    if (!idle.empty())
      owner.spareBlock = std::move(idle.back().block);
  }

private:
  struct Resident {
    std::unique_ptr<simx::Block> block;
    std::unique_ptr<CheckedBlock> checked;
  };

  uint64_t now() const { return owner.commons.counters.warpInstructions; }

  /// Returns whether it started any.
  bool startBlocks(size_t wanted) {
    const size_t before = running.size();
    wanted = std::min<size_t>(wanted, kMaxResidentWarps / grid.blockWarps);
    while (running.size() < wanted && hasUnstarted() && (!idle.empty() || addResident())) {
      Resident &resident = running.emplace_back(std::move(idle.back()));
      idle.pop_back();
      const uint64_t number = takeUnstarted();
      resident.block->start(number);
      checker.startBlock(*resident.checked, number);
      lastChange = now();
    }
    return running.size() > before;
  }

  bool addResident() {
    const std::optional<simx::Seat> seat = dispatcher.claimSeat();
    if (!seat)
      return false;
    std::unique_ptr<simx::Block> block = std::move(owner.spareBlock);
    if (!block)
      block = std::make_unique<simx::Block>(owner.commons, *owner.relay);
    block->takeSeat(dispatcher, *seat);
    idle.push_back({std::move(block), std::make_unique<CheckedBlock>(grid.sharedBytes)});
    return true;
  }

  bool hasUnstarted() const { return !batch.empty() || dispatcher.unclaimedBlocks() != 0; }

  uint64_t takeUnstarted() {
    if (!random)
      return dispatcher.claimBlocks(1).first;
    if (batch.empty())
      for (auto range = dispatcher.claimBlocks(kShuffledWarps / grid.blockWarps); !range.empty();
           ++range.first)
        batch.push_back(range.first);
    std::swap(batch[random->below(batch.size())], batch.back());
    const uint64_t number = batch.back();
    batch.pop_back();
    return number;
  }

  void runEach() {
    for (size_t index = 0; index < running.size() && !dispatcher.hasFailed();) {
      if (!runSlice(running[index])) {
        ++index;
        continue;
      }
      idle.push_back(std::move(running[index]));
      running.erase(running.begin() + index);
      lastChange = now();
    }
  }

  /// Returns whether the block has finished.
  bool runSlice(const Resident &resident) {
    using Outcome = simx::Block::Outcome;
    const uint64_t end = now() + (random ? 0 : kTimePerSlice);
    Outcome outcome = Outcome::Busy;
    do {
      checker.enterBlock(*resident.checked);
      if (dispatcher.isInterrupted())
        resident.block->report(FaultKind::Interrupted);
      else
        outcome = resident.block->runRound();
    } while (outcome == Outcome::Progressed && now() < end && !dispatcher.hasFailed());

    if (!dispatcher.hasFailed() && outcome == Outcome::Finished)
      checker.finishBlock();
    if (dispatcher.hasFailed() && dispatcher.firstFault().kind == FaultKind::BarrierDeadlock)
      reportDeadlock(launch, std::array<const CheckedBlock *, 1>{resident.checked.get()});
    return outcome == Outcome::Finished;
  }

  /// The blocks may be waiting for some that have not started.
  void relieve() {
    if (running.empty() || dispatcher.hasFailed())
      return;
    if (startBlocks(2 * running.size()))
      return watchdog.noteProgress();
    if (!watchdog.seesDeadlock())
      return;
    std::vector<const CheckedBlock *> blocks;
    blocks.reserve(running.size());
    for (const Resident &resident : running)
      blocks.push_back(resident.checked.get());
    reportDeadlock(launch, blocks);
    running.front().block->report(FaultKind::Interrupted);
  }

  Scheduler &owner;
  simx::Dispatcher &dispatcher;
  const model::Grid &grid;
  Random *random;
  CheckedLaunch launch;
  Watchdog watchdog;
  Checker checker;

  std::vector<Resident> running;
  /// These have seats, and no block.
  std::vector<Resident> idle;
  /// When shuffling, the blocks that are claimed and have not started.
  std::vector<uint64_t> batch;
  uint64_t lastChange = 0;
};

Scheduler::Scheduler(const Settings &settings, Reporter &reporter, Buffers &buffers)
    : settings(settings), reporter(reporter), buffers(buffers), random(settings.seed),
      commons(*simx::Options::fromEnvironment().engine), relay(std::make_unique<Relay>()) {}

Scheduler::~Scheduler() = default;

isa::Fault Scheduler::run(const isa::DeviceShape &shape, const isa::Launch &launch,
                          std::shared_ptr<Program> program) {
  const simx::DefaultFloatEnvironment floatEnvironment;
  simx::Dispatcher dispatcher(shape, launch);
  const model::Grid &grid = dispatcher.grid;
  if (!grid.privateHarts)
    dispatcher.coreStacks =
        coreStacks.reserve(size_t{shape.cores} * shape.warpsPerCore * kLanes * grid.stackBytes());
  // vxcc emits no read of the flags.
  const isa::Region *code = grid.findRegion(grid.startAddress);
  commons.tracksFloatFlags = !program->hasNotes() && code && simx::readsFloatFlags(*code);
  commons.startTime = totals.warpInstructions;
  commons.beginLaunch(grid, launch.codeEpoch);

  reporter.beginLaunch(launch.kernelName);
  Run(*this, dispatcher, std::move(program)).toEnd();
  reporter.endLaunch();
  totals += commons.counters;
  return dispatcher.firstFault();
}

} // namespace vx::check
