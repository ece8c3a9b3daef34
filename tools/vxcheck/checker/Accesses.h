// Executes an instruction that accesses memory, with all the checks on it.
#pragma once

#include "tools/vxcheck/checker/CheckedBlock.h"

namespace vx::check {

class Accesses {
public:
  Accesses(CheckedLaunch &launch, Buffers &buffers, Watchdog &watchdog)
      : areas(launch, buffers), races(launch, areas), values(launch, areas, races), launch(launch),
        watchdog(watchdog) {}

  /// Returns the instruction that follows. `site` is the one to report. Throws a WarpFault.
  simx::Op *execute(simx::Warp &warp, simx::Op &op, const Site &notes, const Site &site,
                    CheckedBlock &running);
  /// For when threads or clocks are about to be numbered anew.
  void forgetHistory();

  Areas areas;
  Races races;
  Values values;

private:
  void load(const Access &access, Part part);
  void loadSpeculatively(const Access &access, Part part);
  void store(const Access &access, Part part);
  simx::Op *update(simx::Warp &warp, simx::Op &op, const Access &access,
                   std::span<const Part> parts);
  void updateLane(const Access &access, Area &area, unsigned lane, uint64_t changedBits);
  /// `flags` are Links.
  void link(Area &area, unsigned flags);
  void notePoll(const Access &access, Part part);
  LaneMask droppedLanes(const Access &access) const;
  bool tracksRaces(const Access &access, Part part) const;
  Channels *channelsOf(const Area &area) { return area.isShared() ? nullptr : &channels; }

  CheckedLaunch &launch;
  Watchdog &watchdog;
  Channels channels;
  /// Of the instruction at hand.
  CheckedBlock *block = nullptr;
  CheckedWarp *checked = nullptr;
};

} // namespace vx::check
