// Carries taint between registers and memory, and reports the doubtful values that are used.
#pragma once

#include "tools/vxcheck/checker/Races.h"
#include "tools/vxcheck/checker/Taint.h"

namespace vx::check {

/// The taint of the words in a block's stacks and shared memory, by their addresses over 4.
using StoredTaint = std::unordered_map<uint64_t, Taint>;

class Values {
public:
  Values(CheckedLaunch &launch, Areas &areas, Races &races)
      : launch(launch), areas(areas), races(races) {}

  /// Reports what a warp's instruction at `site` does with tainted values.
  WarpTaint::Sink sinkAt(const Site &site, ThreadId firstThread);

  /// A quick test, which may say no although they are.
  static bool areDefined(const Access &access, const Area &area);

  /// The destination's lanes have been cleared.
  void load(const Access &access, Part part, WarpTaint &taint, const StoredTaint &stored);
  void store(const Access &access, Part part, WarpTaint &taint, StoredTaint &stored);
  /// For the bytes that one lane of an atomic has changed.
  void update(const Access &access, Area &area, unsigned lane, ByteMask bytes);

private:
  void loadUndefined(const Access &access, Area &area, unsigned lane, ByteMask undefined,
                     WarpTaint &taint, const StoredTaint &stored);
  void storeTainted(const Access &access, Area &area, unsigned lane, WarpTaint &taint,
                    StoredTaint &stored);
  void report(const Origin &origin, const Site *useSite, ThreadId user, Use use);
  Finding describeOrigin(const Origin &origin, const Site &site, bool isUpdate);

  CheckedLaunch &launch;
  Areas &areas;
  Races &races;
};

} // namespace vx::check
