// Matches the lanes of one warp as they arrive at warp functions and barriers.
//
// A member mask may name lanes that have exited, or that will without meeting anybody. So lanes
// that go on without some of their partners are not yet at fault. They are once those partners turn
// up: beside them at a later store, or at another meeting with them.
#pragma once

#include "tools/vxcheck/checker/CheckedLaunch.h"
#include "tools/vxcheck/checker/Order.h"

namespace vx::check {

/// Lanes that have arrived somewhere together.
struct Arrival {
  const Mark *mark = nullptr;
  const Site *site = nullptr;
  LaneMask lanes = 0;
  LaneMask members = model::kAllLanes;

  bool isAtBarrier() const { return !mark->note.is(isa::NoteKind::WarpMeeting); }
};

class WarpMeetings {
public:
  void start(CheckedLaunch &newLaunch, BlockOrder &newOrder, unsigned newRank);

  void arrive(const Arrival &arrival);
  /// Must come with each access to shared or global memory.
  void noteAccess(LaneMask lanes, bool isOneStatement) {
    if (!waiting.empty() || !departures.empty()) [[unlikely]]
      noteActivity(lanes, isOneStatement);
  }
  /// Where the lanes that now execute a barrier have come from.
  std::vector<Arrival> takeBarrierArrivals(LaneMask lanes);

  const std::vector<Arrival> &waitingLanes() const { return waiting; }
  /// The lanes whose latest meeting is a shuffle, and the place of the last of those.
  LaneMask shufflingLanes() const { return shuffling; }
  const Site *shuffleSite() const { return lastShuffle; }

private:
  /// Lanes that have gone on without the `absent` ones.
  struct Departure {
    Arrival arrival;
    LaneMask absent;
  };

  void noteActivity(LaneMask lanes, bool isOneStatement);
  void depart(LaneMask lanes);
  void meet(Arrival arrival);
  void checkLatecomers(const Arrival &arrival);
  void reportAbsent(const Departure &departure, LaneMask found, const Arrival *elsewhere);
  void reportOutsider(const Arrival &arrival, unsigned lane);

  CheckedLaunch *launch = nullptr;
  BlockOrder *order = nullptr;
  unsigned rank = 0;
  LaneMask existing = 0;
  std::vector<Arrival> waiting;
  std::vector<Departure> departures;
  LaneMask shuffling = 0;
  const Site *lastShuffle = nullptr;
};

} // namespace vx::check
