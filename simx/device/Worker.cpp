#include "simx/device/Worker.h"

#include "simx/device/FloatEnvironment.h"
#include "simx/device/StepReporter.h"

#include <algorithm>
#include <thread>

namespace vx::simx {
namespace {

// All times are in warp instructions.

/// A launch that ends sooner than this is over before another thread could wake.
constexpr uint64_t kTimeBeforeHelp = 16 << 10;
/// Short blocks are claimed several at once, about this much work at a time.
constexpr uint64_t kTimePerClaim = 64 << 10;
/// How long a block that is making progress runs before the next has its turn.
constexpr uint64_t kTimePerSlice = 256 << 10;
/// How long to wait before starting another block that the shape makes resident, and any other.
constexpr uint64_t kPatienceWhileOwed = 256 << 10;
constexpr uint64_t kPatience = 4 << 20;

/// How often the kernel is told how hot it is.
constexpr uint64_t kTimePerNote = 4 << 10;

/// Over all workers, which bounds the memory that waiting blocks take.
constexpr uint64_t kMaxResidentWarps = 4096;

} // namespace

Worker::Worker(const Engine &engine, std::unique_ptr<Runner> runner, unsigned workerCount)
    : commons(engine), plainRunner(std::move(runner)), runner(plainRunner.get()),
      workerCount(workerCount) {}

void Worker::observeWith(isa::StepObserver *newObserver) {
  observer = newObserver;
  if (observer != nullptr && !observingRunner)
    observingRunner = std::make_unique<InterpretingRunner<StepReporter>>(StepReporter{observer});
  Runner *wanted = observer != nullptr ? observingRunner.get() : plainRunner.get();
  // A block keeps its runner, and is costly to make again.
  if (std::exchange(runner, wanted) != wanted)
    blocks.clear();
}

void Worker::run(Dispatcher &launch, const std::function<void()> &askForHelp) {
  const DefaultFloatEnvironment floatEnvironment;
  dispatcher = &launch;
  pendingRequest = askForHelp ? &askForHelp : nullptr;
  claimed = {};
  running = seated = finished = 0;
  patience = kPatienceWhileOwed;
  coreCounters.resize(launch.grid.shape.cores);
  commons.tracksFloatFlags = launch.tracksFloatFlags;
  commons.startTime = launch.startTime;
  commons.beginLaunch(launch.grid, launch.launch.codeEpoch);
  executable = nullptr;
  executableVersion.reset();
  noted = {};

  while (!launch.hasFailed() && (running != 0 || startBlock())) {
    const uint64_t before = now();
    for (size_t i = 0; i < running && !launch.hasFailed();) {
      if (!runSlice(*blocks[i])) {
        ++i;
        continue;
      }
      std::rotate(&blocks[i], &blocks[i] + 1, blocks.data() + running--);
      ++finished;
      lastChange = now();
      // Where blocks are just long, starting more would only keep them from idle threads.
      patience = std::clamp(2 * now() / finished, kPatienceWhileOwed, kPatience);
    }
    // Blocks that wait for other cores execute nothing, so no time would pass for them.
    const bool isIdle = now() == before;
    if (running != 0 && (isIdle || shouldStartAnother()) && !startBlock() && isIdle)
      std::this_thread::yield();
  }
  noteProgress();
  translatedCount += commons.translatedInstructions;
  blocks.resize(std::min<size_t>(blocks.size(), 1));
}

bool Worker::startBlock() {
  if (claimed.empty() && dispatcher->unclaimedBlocks() == 0)
    return false;
  if (running == seated) {
    const std::optional<Seat> seat = dispatcher->claimSeat();
    if (!seat)
      return false;
    if (seated == blocks.size())
      blocks.push_back(std::make_unique<Block>(commons, *runner));
    blocks[seated++]->takeSeat(*dispatcher, *seat);
  }
  if (claimed.empty())
    claimed = dispatcher->claimBlocks(blocksToClaim());
  if (claimed.empty())
    return false;
  blocks[running++]->start(claimed.first++);
  lastChange = now();
  return true;
}

uint64_t Worker::blocksToClaim() const {
  // Without a seat for each, blocks claimed ahead could be kept from starting.
  if (!dispatcher->grid.privateHarts || running != 0)
    return 1;
  const uint64_t byTime = kTimePerClaim * finished / (now() + 1);
  const uint64_t byShare = dispatcher->unclaimedBlocks() / (uint64_t{4} * workerCount);
  return std::max<uint64_t>(std::min(byTime, byShare), 1);
}

bool Worker::runSlice(Block &block) {
  const Counters before = commons.counters;
  Block::Outcome outcome = Block::Outcome::Progressed;
  while (outcome == Block::Outcome::Progressed && !dispatcher->hasFailed() &&
         now() - before.warpInstructions < kTimePerSlice) {
    if (dispatcher->isInterrupted()) {
      block.report(isa::FaultKind::Interrupted);
      break;
    }
    if (dispatcher->kernel)
      block.translateWith(*dispatcher->kernel, newestExecutable());
    const uint64_t firstClaimed = claimed.first;
    outcome = block.runRound(running == 1 ? &claimed : nullptr);
    if (claimed.first != firstClaimed) {
      finished += claimed.first - firstClaimed;
      lastChange = now();
    }
    if (now() - noted.instructions >= kTimePerNote)
      noteProgress();
    if (pendingRequest != nullptr && now() >= kTimeBeforeHelp && dispatcher->unclaimedBlocks() != 0)
      (*std::exchange(pendingRequest, nullptr))();
  }
  coreCounters[block.core()] += commons.counters - before;
  return outcome == Block::Outcome::Finished;
}

const std::shared_ptr<const jit::Executable> &Worker::newestExecutable() {
  jit::Kernel &kernel = *dispatcher->kernel;
  if (const uint32_t version = kernel.version();
      std::exchange(executableVersion, version) != version)
    executable = kernel.executable();
  return executable;
}

void Worker::noteProgress() {
  const Noted last = std::exchange(noted, {now(), commons.translatedInstructions});
  const uint64_t translated = noted.translated - last.translated;
  if (dispatcher->kernel)
    dispatcher->kernel->noteProgress(noted.instructions - last.instructions - translated,
                                     translated, commons);
}

bool Worker::shouldStartAnother() const {
  const Grid &grid = dispatcher->grid;
  const uint64_t waited = now() - lastChange;
  if (waited < patience)
    return false;
  if (running < uint64_t{grid.shape.cores} * grid.blocksPerCore())
    return true;
  return waited >= kPatience && (running + 1) * grid.blockWarps * workerCount <= kMaxResidentWarps;
}

} // namespace vx::simx
