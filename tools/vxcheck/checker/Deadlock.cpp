#include "tools/vxcheck/checker/Deadlock.h"

#include <algorithm>

namespace vx::check {
namespace {

/// With more warps than this, those that wait at one place share a line of the report.
constexpr size_t kMaxSingleWarps = 16;

struct Waiter {
  const Site *site;
  std::string action;
  ThreadId thread;
  bool spins;
  const CallStack *stack;
  size_t others = 0;
};

/// A loop that the optimiser has emptied has no line left, but the read that it once held has.
const Site &placeOfLoop(const CheckedLaunch &launch, const CheckedWarp &checked) {
  const uint64_t pc = checked.warp->next->pc;
  const Site &site = launch.program->siteAt(pc);
  return site.line == 0 && checked.watch.read ? *checked.watch.read : launch.program->siteNear(pc);
}

void addWaiters(const CheckedLaunch &launch, const CheckedBlock &block, unsigned rank,
                std::vector<Waiter> &waiters) {
  const CheckedWarp &checked = block.warps[rank];
  const simx::Warp *warp = checked.warp;
  if (!warp || warp->status == simx::WarpStatus::Retired)
    return;
  const auto add = [&](const Site &site, const std::string &action, LaneMask lanes, bool spins) {
    waiters.push_back({&site, "warp " + std::to_string(rank) + " " + action,
                       checked.firstThread + model::lowestLane(lanes), spins, &checked});
  };

  if (const Site *barrier = block.barriers.waitingPlace(rank))
    add(*barrier, "waits at a barrier", warp->mask, false);
  else if (checked.watch.poll)
    add(*checked.watch.poll, "spins on a read", checked.watch.pollingLanes, true);
  else
    add(placeOfLoop(launch, checked), "loops without reading memory", warp->mask, true);
  for (const Arrival &arrival : checked.meetings.waitingLanes())
    add(*arrival.site, "has lanes that wait at " + std::string(arrival.mark->name), arrival.lanes,
        false);
}

std::vector<Waiter> foldByPlace(const std::vector<Waiter> &waiters) {
  std::vector<Waiter> folded;
  for (const Waiter &waiter : waiters) {
    const auto same = std::ranges::find(folded, waiter.site, &Waiter::site);
    if (same != folded.end())
      ++same->others;
    else
      folded.push_back(waiter);
  }
  return folded;
}

} // namespace

void reportDeadlock(CheckedLaunch &launch, std::span<const CheckedBlock *const> blocks) {
  std::vector<Waiter> waiters;
  for (const CheckedBlock *block : blocks)
    for (unsigned rank = 0; rank < block->warps.size(); ++rank)
      addWaiters(launch, *block, rank, waiters);
  if (waiters.size() > kMaxSingleWarps)
    waiters = foldByPlace(waiters);
  // A warp that spins is the likelier cause, and those at barriers wait for it.
  const auto spinner = std::ranges::find_if(waiters, &Waiter::spins);
  const bool spins = spinner != waiters.end();
  if (spins)
    std::rotate(waiters.begin(), spinner, std::next(spinner));

  launch.reporter.report({Kind::Deadlock, *waiters.front().site}, [&] {
    Finding finding{
        .message = spins ? "deadlock: every warp waits, and nothing changes what they wait for"
                         : "deadlock: every warp of a block waits at a barrier that cannot open"};
    for (const Waiter &waiter : waiters) {
      const std::string others =
          waiter.others != 0 ? ", like " + countOf(waiter.others, "other") : "";
      finding.events.push_back(
          launch.event(waiter.action + others, *waiter.site, waiter.thread, waiter.stack));
    }
    if (waiters.front().action.ends_with("memory"))
      finding.hint = "the compiler reads a flag only once, unless it is volatile or atomic";
    return finding;
  });
}

} // namespace vx::check
