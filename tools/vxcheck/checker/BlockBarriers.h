// Follows one block's barriers: orders the warps that meet at them, and checks that all threads do.
//
// A thread that has returned holds up no barrier, and is no fault. One that misses a barrier is at
// fault if an `if` has led it past, if it comes to a later one, or if it ends with the same store
// as those that waited.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxcheck/checker/WarpMeetings.h"

namespace vx::check {

class BlockBarriers {
public:
  void start(CheckedLaunch &newLaunch, BlockOrder &newOrder);

  /// Just before the warp executes a barrier instruction, to which its lanes came by `arrivals`.
  void arrive(const simx::Warp &warp, const simx::Op &op, const Site &site,
              std::vector<Arrival> arrivals);
  /// After anything that may have opened a barrier.
  void update(const simx::Barriers &barriers) {
    if ((waitingWarps & barriers.runnable()) != 0)
      open(barriers);
  }
  /// For a store to shared or global memory. `site` is null if it stands for several.
  void noteStore(unsigned rank, LaneMask lanes, const Site *site);
  /// The lanes come to an `if` around the barrier at `site`.
  void noteGuard(unsigned rank, LaneMask lanes, const Site &site);
  /// Once all threads have ended.
  void finish();

  /// Null if the warp is not at a barrier.
  const Site *waitingPlace(unsigned rank) const {
    return model::contains(waitingWarps, rank) ? warps[rank].site : nullptr;
  }

private:
  struct Warp {
    /// Of its latest barrier.
    const Site *site = nullptr;
    uint32_t number = 0;
    bool isForWholeBlock = false;
    LaneMask lanes = 0;
    std::vector<Arrival> arrivals;

    /// Each lane's last store since its last barrier, and one such store from just before that.
    Lanes<const Site *> lastStores;
    LaneMask storingLanes = 0;
    const Site *storeBeforeBarrier = nullptr;
    /// How often each lane has come to the guard of each barrier, since one last opened.
    std::map<std::pair<uint64_t, uint64_t>, Lanes<uint32_t>> guardVisits;
    /// The lanes that have missed a barrier, and its index in `misses`.
    LaneMask missingLanes = 0;
    Lanes<uint8_t> missed;
  };

  /// A barrier that opened without some threads.
  struct Miss {
    const Site *site;
    std::string_view name;
    ThreadId waiter;
    unsigned waiterCount;
    /// A store that comes before the barrier as well as after is in a loop, which threads may leave
    /// by returning.
    std::vector<const Site *> earlierStores;
  };

  void open(const simx::Barriers &barriers);
  void checkPlaces(simx::WarpSet opened);
  void noteAbsentees(simx::WarpSet opened);
  void checkGuards(unsigned waitingRank);
  void reportMiss(unsigned rank, unsigned lane, const char *action, const Site &site);

  CheckedLaunch *launch = nullptr;
  BlockOrder *order = nullptr;
  std::vector<Warp> warps;
  simx::WarpSet waitingWarps = 0;
  /// From warps that have arrived without waiting, by barrier.
  std::map<uint32_t, Knowledge> brought;
  std::vector<Miss> misses;
  /// After one fault, the block's barriers pair up wrongly from then on.
  bool isBroken = false;
};

} // namespace vx::check
