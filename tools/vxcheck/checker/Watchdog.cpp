#include "tools/vxcheck/checker/Watchdog.h"

#include <utility>

namespace vx::check {
namespace {

/// Instructions from the end of one watch to the start of the next.
constexpr uint64_t kInstructionsBetweenWatches = 64 << 10;
/// A warp with more states than this is in no loop that waits.
constexpr size_t kMaxStates = 256;
/// How much longer to wait for the host, or for a time-out.
constexpr double kDoubtFactor = 5;

uint64_t hashOf(const simx::Warp &warp) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = warp.next->pc ^ uint64_t{warp.mask} << 32;
  for (simx::Reg reg = 1; reg < simx::kArchitecturalRegs; ++reg)
    for (const unsigned lane : model::SetBits(warp.mask))
      hash = std::rotl(hash ^ warp.peek(reg, lane), 23) * kMultiplier;
  return hash;
}

} // namespace

void Watchdog::endTurn(const simx::Warp &warp, WarpWatch &watch) {
  const bool hasPolled = std::exchange(watch.hasPolledInTurn, false);
  if (!watching)
    return;
  if (std::exchange(watch.watch, watchNumber) != watchNumber)
    watch.states.clear();

  const bool isFull = watch.states.size() == kMaxStates;
  const uint64_t state = hashOf(warp);
  const bool isNew = isFull ? !watch.states.contains(state) : watch.states.insert(state).second;
  hasSpun |= hasPolled || !isNew;
  if (isNew)
    (hasPolled ? lastChange : activity.lastWork) = activity.now;
  if (isNew && isFull && !hasPolled)
    noteProgress();
}

void Watchdog::update(uint64_t now) {
  if (std::exchange(hasProgressed, false))
    quietSince = now;
  if (watching || now - quietSince < kInstructionsBetweenWatches)
    return;
  watching = true;
  ++watchNumber;
  hasSpun = isHostAwaited = false;
  activity.lastWork = lastChange = activity.now;
}

bool Watchdog::seesDeadlock() const {
  if (!seesSpinning() || patience == 0)
    return false;
  const double now = activity.now;
  const bool isInDoubt = isHostAwaited || now - lastChange < patience / 2;
  return now - activity.lastWork > patience * (isInDoubt ? kDoubtFactor : 1);
}

} // namespace vx::check
