#include "simx/device/Worker.h"

#include "isa/model/FloatEnvironment.h"
#include "simx/device/Observers.h"

namespace vx::simx {
namespace {

// All times are in warp instructions.

constexpr uint64_t kTimePerTurn = 128 << 10;
/// Blocks that wait for other cores take no time.
constexpr unsigned kStepsPerTurn = 4096;
/// A launch that ends sooner than this is over before another thread could wake.
constexpr uint64_t kTimeBeforeHelp = 16 << 10;
constexpr uint64_t kTimeToJoin = 1 << 10;

} // namespace

bool Worker::takeTurn() {
  Dispatcher *newcomer = joinAnother();
  if (newcomer == nullptr && shares.empty())
    return false;

  std::unique_ptr<BlockScheduler> share = std::move(newcomer ? spares.back() : shares.front());
  if (newcomer != nullptr)
    spares.pop_back();
  else
    shares.pop_front();

  const DefaultFloatEnvironment floatEnvironment;
  bool goesOn = false;
  try {
    if (newcomer != nullptr)
      share->begin(*newcomer,
                   [&](const Commons &commons) { return makeWatcher(*newcomer, commons); });
    goesOn = runTurn(*share);
  } catch (const std::exception &error) {
    share->fail(error);
  }
  timeOfNewcomers = newcomer ? timeOfNewcomers + kTimeToJoin + share->now() : 0;

  if (goesOn) {
    shares.push_back(std::move(share));
  } else {
    board.leave(share->launch(), share->end());
    spares.push_back(std::move(share));
  }
  return true;
}

Dispatcher *Worker::joinAnother() {
  if (shares.empty())
    timeOfNewcomers = 0;
  if (timeOfNewcomers >= kTimePerTurn || !board.hasLaunchFor(number))
    return nullptr;
  // A block never moves, so it had better start on a thread that has nothing else to do.
  if (!shares.empty() && pool.inviteIdleThread())
    return nullptr;
  try {
    if (spares.empty())
      spares.push_back(std::make_unique<BlockScheduler>(options));
  } catch (const std::bad_alloc &error) {
    // The launch can wait for the memory of one that ends, unless there is none.
    if (Dispatcher *launch = number == 0 && shares.empty() ? board.join(number) : nullptr) {
      launch->giveUp(error);
      board.leave(*launch, {});
    }
    return nullptr;
  }
  return board.join(number);
}

std::unique_ptr<Watcher> Worker::makeWatcher(const Dispatcher &launch,
                                             const Commons &commons) const {
  if (options.watches(launch.launch))
    return options.makeWatcher(launch.launch, commons);
  if (isa::LaunchObserver *observer = launch.launch.observer)
    return makeStepReporter(observer->forThread(number));
  return traceFile != nullptr ? makeTracer(traceFile) : nullptr;
}

bool Worker::runTurn(BlockScheduler &share) {
  const uint64_t end = share.now() + kTimePerTurn;
  for (unsigned step = 0; step < kStepsPerTurn && share.now() < end; ++step) {
    const bool wasShort = share.now() < kTimeBeforeHelp;
    if (!share.step())
      return false;
    if (wasShort && share.now() >= kTimeBeforeHelp)
      pool.invite(board.unclaimedBlocks());
  }
  return true;
}

} // namespace vx::simx
