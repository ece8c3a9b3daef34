#include "tools/vxcheck/checker/WarpMeetings.h"

#include "support/Messages.h"

#include <algorithm>

namespace vx::check {
namespace {

using model::lowestLane;

std::string formatMask(LaneMask mask) { return formatText("0x%08x", mask); }

bool areSameMeeting(const Arrival &a, const Arrival &b) {
  return a.members == b.members && a.mark->name == b.mark->name;
}

} // namespace

void WarpMeetings::start(CheckedLaunch &newLaunch, BlockOrder &newOrder, unsigned newRank) {
  launch = &newLaunch;
  order = &newOrder;
  rank = newRank;
  existing = launch->grid.lanesOf(rank);
  waiting.clear();
  departures.clear();
  shuffling = 0;
}

void WarpMeetings::arrive(const Arrival &arrival) {
  shuffling &= ~arrival.lanes;
  if (arrival.mark->name.starts_with("__shfl")) {
    shuffling |= arrival.lanes;
    lastShuffle = arrival.site;
  }
  depart(arrival.lanes);
  checkLatecomers(arrival);
  if (arrival.isAtBarrier())
    waiting.push_back(arrival);
  else
    meet(arrival);
}

void WarpMeetings::meet(Arrival arrival) {
  if (const LaneMask outsiders = arrival.lanes & ~arrival.members) {
    reportOutsider(arrival, lowestLane(outsiders));
    arrival.lanes &= arrival.members;
    if (arrival.lanes == 0)
      return;
  }
  LaneMask present = arrival.lanes;
  for (const Arrival &other : waiting)
    if (areSameMeeting(other, arrival))
      present |= other.lanes;

  if (present == existing)
    order->syncWarp(rank);
  else
    order->syncLanes(rank, present);
  if (present == (arrival.members & existing))
    std::erase_if(waiting, [&](const Arrival &other) { return areSameMeeting(other, arrival); });
  else
    waiting.push_back(arrival);
}

/// Lanes that do anything while they wait have gone on, with all who waited with them.
void WarpMeetings::depart(LaneMask lanes) {
  const auto leaves = [&](const Arrival &other) {
    return !other.isAtBarrier() && (other.lanes & lanes) != 0;
  };
  for (auto leaver = std::ranges::find_if(waiting, leaves); leaver != waiting.end();
       leaver = std::ranges::find_if(waiting, leaves)) {
    Arrival group = *leaver;
    std::erase_if(waiting, [&](const Arrival &other) {
      const bool isPartner = areSameMeeting(other, group);
      group.lanes |= isPartner ? other.lanes : 0;
      return isPartner;
    });

    const Departure departure{group, group.members & existing & ~group.lanes};
    for (const Arrival &other : waiting)
      if ((other.lanes & departure.absent) != 0 && (other.members & group.lanes) != 0)
        reportAbsent(departure, other.lanes, &other);
    const auto isKnown = [&](const Departure &known) {
      return (departure.absent & ~known.absent) == 0;
    };
    if (std::ranges::none_of(departures, isKnown))
      departures.push_back(departure);
  }
}

void WarpMeetings::checkLatecomers(const Arrival &arrival) {
  std::erase_if(departures, [&](const Departure &departure) {
    const bool isMissed =
        (arrival.lanes & departure.absent) != 0 && (arrival.members & departure.arrival.lanes) != 0;
    if (isMissed)
      reportAbsent(departure, arrival.lanes, &arrival);
    return isMissed;
  });
}

void WarpMeetings::noteActivity(LaneMask lanes, bool isOneStatement) {
  depart(lanes);
  std::erase_if(departures, [&](const Departure &departure) {
    const bool haveRejoined =
        isOneStatement && (lanes & departure.absent) != 0 && (lanes & departure.arrival.lanes) != 0;
    if (haveRejoined)
      reportAbsent(departure, lanes, nullptr);
    return haveRejoined;
  });
}

std::vector<Arrival> WarpMeetings::takeBarrierArrivals(LaneMask lanes) {
  std::vector<Arrival> taken;
  std::erase_if(waiting, [&](const Arrival &arrival) {
    const bool isTaken = arrival.isAtBarrier() && (arrival.lanes & lanes) != 0;
    if (isTaken)
      taken.push_back(arrival);
    return isTaken;
  });
  return taken;
}

void WarpMeetings::reportAbsent(const Departure &departure, LaneMask found,
                                const Arrival *elsewhere) {
  const Arrival &arrival = departure.arrival;
  launch->reporter.report({Kind::WarpMask, *arrival.site}, [&] {
    const std::string name(arrival.mark->name);
    Finding finding{.message = name + " has the mask " + formatMask(arrival.members) +
                               ", but the lanes " + formatMask(departure.absent) +
                               " do not take part",
                    .events = {launch->event(name, *arrival.site,
                                             order->threadOf(rank, lowestLane(arrival.lanes)))},
                    .hint = "every lane in the mask that has not exited must call the same "
                            "function with the same mask"};
    if (elsewhere)
      finding.events.push_back(
          launch->event("instead reaches " + std::string(elsewhere->mark->name), *elsewhere->site,
                        order->threadOf(rank, lowestLane(found & departure.absent))));
    return finding;
  });
}

void WarpMeetings::reportOutsider(const Arrival &arrival, unsigned lane) {
  launch->reporter.report({Kind::WarpMask, *arrival.site}, [&] {
    const std::string name(arrival.mark->name);
    return Finding{.message = "lane " + std::to_string(lane) + " calls " + name +
                              " with the mask " + formatMask(arrival.members) +
                              ", which leaves it out",
                   .events = {launch->event(name, *arrival.site, order->threadOf(rank, lane))}};
  });
}

} // namespace vx::check
