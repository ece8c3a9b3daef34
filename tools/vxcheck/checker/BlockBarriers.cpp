#include "tools/vxcheck/checker/BlockBarriers.h"

#include <algorithm>
#include <utility>

namespace vx::check {
namespace {

using model::lowestLane;
using model::SetBits;
using simx::WarpSet;

constexpr size_t kMaxMisses = 255;
constexpr const char *kHint =
    "every thread of the block that has not returned must reach the same barrier";

/// A kernel and its scheduler each have a copy of a barrier, which only the number shows without
/// lines.
bool isSamePlace(const Arrival &a, const Arrival &b) {
  const uint64_t number = a.mark->note.value;
  return (number != 0 && number == b.mark->note.value) ||
         a.site->sourceKey() == b.site->sourceKey();
}

} // namespace

void BlockBarriers::start(CheckedLaunch &newLaunch, BlockOrder &newOrder) {
  launch = &newLaunch;
  order = &newOrder;
  warps.resize(launch->grid.shape.warpsPerCore);
  for (Warp &warp : warps) {
    warp.storingLanes = warp.missingLanes = 0;
    warp.guardVisits.clear();
  }
  waitingWarps = 0;
  brought.clear();
  misses.clear();
  isBroken = false;
}

void BlockBarriers::arrive(const simx::Warp &arriving, const simx::Op &op, const Site &site,
                           std::vector<Arrival> arrivals) {
  const unsigned rank = arriving.placement.rank;
  const unsigned lane = model::highestLane(arriving.mask);
  const auto request = model::BarrierRequest::parse(
      arriving, op.operation.action, arriving.peek(op.a, lane), arriving.peek(op.b, lane));
  if (request.acrossCores)
    return;

  Warp &warp = warps[rank];
  // A reducing barrier is three instructions, of which the first has the arrivals.
  if (!arrivals.empty() || !launch->program->hasNotes())
    warp.site = arrivals.empty() ? &site : arrivals.front().site;
  warp.arrivals = std::move(arrivals);
  warp.number = request.number;
  warp.isForWholeBlock = request.operand == launch->grid.blockWarps;
  warp.lanes = arriving.mask;
  if (const LaneMask late = warp.lanes & warp.missingLanes; late != 0 && !warp.arrivals.empty())
    reportMiss(rank, lowestLane(late), "goes on to a later barrier", *warp.site);

  const LaneMask storing = warp.storingLanes & warp.lanes;
  warp.storeBeforeBarrier = storing != 0 ? warp.lastStores[lowestLane(storing)] : nullptr;
  warp.storingLanes &= ~warp.lanes;
  if (op.operation.action != model::Action::BarArrive)
    waitingWarps |= 1U << rank;
  else if (launch->findsRaces)
    brought[request.number] |= order->bring(rank);
}

void BlockBarriers::open(const simx::Barriers &barriers) {
  while (const WarpSet released = waitingWarps & barriers.runnable()) {
    const Warp &first = warps[lowestLane(released)];
    WarpSet opened = 0;
    for (const unsigned rank : SetBits(released))
      opened |= WarpSet{warps[rank].number == first.number} << rank;
    waitingWarps &= ~opened;

    auto unwaited = brought.extract(first.number);
    if (first.isForWholeBlock && !unwaited && !first.arrivals.empty() && !isBroken) {
      checkPlaces(opened);
      noteAbsentees(opened);
      for (unsigned rank = 0; rank < launch->grid.blockWarps; ++rank)
        warps[rank].guardVisits.clear();
    }
    if (opened == barriers.live()) {
      order->syncBlock();
    } else if (launch->findsRaces) {
      Knowledge all = unwaited ? unwaited.mapped() : Knowledge();
      for (const unsigned rank : SetBits(opened))
        all |= order->bring(rank);
      for (const unsigned rank : SetBits(opened))
        order->take(rank, all);
    }
  }
}

void BlockBarriers::checkPlaces(WarpSet opened) {
  struct Party {
    const Arrival *arrival = nullptr;
    ThreadId thread = 0;
  };
  Party first;
  for (const unsigned rank : SetBits(opened)) {
    for (const Arrival &arrival : warps[rank].arrivals) {
      if (!arrival.mark->note.is(isa::NoteKind::BlockMeeting))
        continue;
      Party other{&arrival, order->threadOf(rank, lowestLane(arrival.lanes))};
      if (!first.arrival)
        first = other;
      if (isSamePlace(*first.arrival, arrival))
        continue;

      // The earlier of the two is the one that some threads have passed by.
      if (other.arrival->site->sourceKey() < first.arrival->site->sourceKey())
        std::swap(first, other);
      isBroken = true;
      return launch->reporter.report(
          {Kind::Barrier, *first.arrival->site, other.arrival->site}, [&] {
            return Finding{.message = "threads of one block wait at different calls of " +
                                      std::string(first.arrival->mark->name),
                           .events = {launch->event("waits", *first.arrival->site, first.thread),
                                      launch->event("waits", *other.arrival->site, other.thread)},
                           .hint = kHint};
          });
    }
  }
}

void BlockBarriers::noteAbsentees(WarpSet opened) {
  bool isMissed = false;
  for (unsigned rank = 0; rank < launch->grid.blockWarps && misses.size() < kMaxMisses; ++rank) {
    Warp &warp = warps[rank];
    const LaneMask present = model::contains(opened, rank) ? warp.lanes : 0;
    const LaneMask absent = launch->grid.lanesOf(rank) & ~present & ~warp.missingLanes;
    for (const unsigned lane : SetBits(absent))
      warp.missed[lane] = misses.size();
    warp.missingLanes |= absent;
    isMissed |= absent != 0;
  }
  if (!isMissed)
    return;

  const unsigned firstRank = lowestLane(opened);
  const Warp &first = warps[firstRank];
  Miss &miss = misses.emplace_back(Miss{first.site,
                                        first.arrivals.front().mark->name,
                                        order->threadOf(firstRank, lowestLane(first.lanes)),
                                        0,
                                        {}});
  for (const unsigned rank : SetBits(opened)) {
    miss.waiterCount += std::popcount(warps[rank].lanes);
    miss.earlierStores.push_back(warps[rank].storeBeforeBarrier);
  }
  checkGuards(firstRank);
}

/// A thread that has come to the barrier's guard as often as a waiting one has not returned first.
void BlockBarriers::checkGuards(unsigned waitingRank) {
  const Warp &waiter = warps[waitingRank];
  const auto visitsOf = [&](const Warp &warp, unsigned lane) {
    const auto visits = warp.guardVisits.find(waiter.site->sourceKey());
    return visits != warp.guardVisits.end() ? visits->second[lane] : 0;
  };
  const uint32_t needed = visitsOf(waiter, lowestLane(waiter.lanes));
  for (unsigned rank = 0; needed != 0 && rank < launch->grid.blockWarps; ++rank)
    for (const unsigned lane : SetBits(warps[rank].missingLanes))
      if (visitsOf(warps[rank], lane) >= needed)
        return reportMiss(rank, lane, "does not enter the `if` around it", *waiter.site);
}

void BlockBarriers::noteGuard(unsigned rank, LaneMask lanes, const Site &site) {
  Lanes<uint32_t> &visits = warps[rank].guardVisits[site.sourceKey()];
  for (const unsigned lane : SetBits(lanes & ~warps[rank].missingLanes))
    ++visits[lane];
}

void BlockBarriers::noteStore(unsigned rank, LaneMask lanes, const Site *site) {
  Warp &warp = warps[rank];
  warp.storingLanes = site ? warp.storingLanes | lanes : warp.storingLanes & ~lanes;
  if (lanes == model::kAllLanes)
    return warp.lastStores.fill(site);
  for (const unsigned lane : SetBits(lanes))
    warp.lastStores[lane] = site;
}

void BlockBarriers::finish() {
  if (misses.empty())
    return;
  // The last stores of the threads that were at every barrier.
  std::set<const Site *> endings;
  for (const Warp &warp : warps)
    for (const unsigned lane : SetBits(warp.storingLanes & ~warp.missingLanes))
      endings.insert(warp.lastStores[lane]);

  for (unsigned rank = 0; rank < launch->grid.blockWarps; ++rank) {
    const Warp &warp = warps[rank];
    for (const unsigned lane : SetBits(warp.storingLanes & warp.missingLanes)) {
      const Site *store = warp.lastStores[lane];
      if (endings.contains(store) &&
          std::ranges::count(misses[warp.missed[lane]].earlierStores, store) == 0)
        return reportMiss(rank, lane, "goes on to the same store as those that waited", *store);
    }
  }
}

void BlockBarriers::reportMiss(unsigned rank, unsigned lane, const char *action, const Site &site) {
  if (std::exchange(isBroken, true))
    return;
  const Miss &miss = misses[warps[rank].missed[lane]];
  launch->reporter.report({Kind::Barrier, *miss.site}, [&] {
    return Finding{.message = "only " + std::to_string(miss.waiterCount) + " of the block's " +
                              std::to_string(launch->grid.blockThreads) + " threads reach " +
                              std::string(miss.name),
                   .events = {launch->pastEvent("waits", *miss.site, miss.waiter),
                              launch->event(std::string("passes it by, and ") + action, site,
                                            order->threadOf(rank, lane))},
                   .hint = kHint};
  });
}

} // namespace vx::check
