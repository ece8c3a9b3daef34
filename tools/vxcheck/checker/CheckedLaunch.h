// What all the checks of one launch share.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxcheck/Settings.h"
#include "tools/vxcheck/checker/Reporter.h"
#include "tools/vxcheck/checker/Stamp.h"
#include "tools/vxcheck/checker/Streams.h"

namespace vx::check {

/// Where a warp is. Its lanes make calls together, so one list serves them all.
struct CallStack {
  ThreadId firstThread = 0;
  const simx::Warp *warp = nullptr;
  /// The call instructions, outermost first.
  std::vector<uint64_t> calls;
};

class CheckedLaunch {
public:
  CheckedLaunch(const Settings &settings, Reporter &reporter, std::shared_ptr<Program> program,
                const model::Grid &grid, uint32_t dynamicSharedBytes,
                std::shared_ptr<Command> command, bool isSkipped);

  const Settings &settings;
  Reporter &reporter;
  const std::shared_ptr<Program> program;
  const model::Grid &grid;
  const std::shared_ptr<Command> command;
  /// Of the warp that is running.
  const CallStack *running = nullptr;

  /// Offsets into a block's shared memory: where its variables begin, where the dynamic part does,
  /// and where that ends.
  uint32_t sharedBegin = 0;
  uint32_t dynamicSharedBegin = 0;
  uint32_t sharedEnd = 0;
  uint32_t argumentBytes = 0;
  /// Without notes, correct synchronisation cannot be told from none.
  bool findsRaces = false;

  /// Whether another block would take the threads' numbers past their limit.
  bool isOutOfThreads() const { return (nextBlock + 1) * blockLanes() > Stamp::kThreadLimit; }
  void restartThreads() { nextBlock = 0; }
  /// Returns the first thread of a block that starts.
  ThreadId addBlock(uint64_t number);

  /// A site's number in stamps, and back. A launch with too many has one for all the rest.
  uint16_t numberOf(const Site &site) {
    return site.numberedInLaunch == serial ? site.number : addSite(site);
  }
  const Site &siteOf(Stamp stamp) const { return *sites[stamp.site()]; }

  ThreadId blockLanes() const { return grid.blockWarps * model::kLanes; }
  /// With the thread's callers, if `stack` or else the running warp is its own.
  Event event(std::string action, const Site &site, ThreadId thread,
              const CallStack *stack = nullptr) const;
  /// For what a thread did so long ago that it may have been in other calls.
  Event pastEvent(std::string action, const Site &site, ThreadId thread) const;

private:
  uint16_t addSite(const Site &site);

  uint64_t serial;
  std::vector<const Site *> sites;
  std::unordered_map<const Site *, uint16_t> numbers;
  std::vector<uint64_t> blockNumbers;
  size_t nextBlock = 0;
};

} // namespace vx::check
