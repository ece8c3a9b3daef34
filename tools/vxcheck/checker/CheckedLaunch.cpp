#include "tools/vxcheck/checker/CheckedLaunch.h"

#include "isa/image/KernelLimits.h"

namespace vx::check {

CheckedLaunch::CheckedLaunch(const Settings &settings, Reporter &reporter,
                             std::shared_ptr<Program> newProgram, const model::Grid &grid,
                             uint32_t dynamicSharedBytes, std::shared_ptr<Command> command,
                             bool isSkipped)
    : settings(settings), reporter(reporter), program(std::move(newProgram)), grid(grid),
      command(std::move(command)), sharedEnd(dynamicSharedBytes),
      findsRaces(settings.findsRaces && program->hasNotes() && grid.privateHarts && !isSkipped) {
  // One thread at a time runs launches.
  static uint64_t launches = 0;
  serial = ++launches;
  sites.push_back(&program->siteAt(0));

  const isa::Kernel *kernel = grid.privateHarts ? program->kernelAt(grid.kernelEntry) : nullptr;
  argumentBytes = kernel ? kernel->argumentBytes : 0;
  sharedEnd += kernel ? kernel->staticSharedBytes : 0;
  if (kernel && kernel->staticSharedBytes >= isa::kSharedLeadInBytes) {
    sharedBegin = isa::kSharedLeadInBytes;
    dynamicSharedBegin = kernel->staticSharedBytes;
  }
}

ThreadId CheckedLaunch::addBlock(uint64_t number) {
  if (nextBlock == blockNumbers.size())
    blockNumbers.emplace_back();
  blockNumbers[nextBlock] = number;
  return nextBlock++ * blockLanes();
}

uint16_t CheckedLaunch::addSite(const Site &site) {
  site.numberedInLaunch = serial;
  // Another launch of the same code may have numbered it since this one did.
  const auto [known, isNew] =
      numbers.try_emplace(&site, sites.size() < Stamp::kSiteLimit ? sites.size() : 0);
  if (isNew && known->second != 0)
    sites.push_back(&site);
  return site.number = known->second;
}

Event CheckedLaunch::event(std::string action, const Site &site, ThreadId thread,
                           const CallStack *stack) const {
  Event made = pastEvent(std::move(action), site, thread);
  stack = stack ? stack : running;
  if (!stack || thread - stack->firstThread >= model::kLanes)
    return made;
  // The site may be in a caller of the function that the warp is in.
  const isa::Symbol *function = program->functionAt(site.pc);
  bool isOutside = program->functionAt(stack->warp->next->pc) == function;
  for (auto call = stack->calls.rbegin(); call != stack->calls.rend(); ++call) {
    if (isOutside)
      made.place.calls.push_back(program->linked(*call));
    isOutside |= program->functionAt(*call) == function;
  }
  return made;
}

Event CheckedLaunch::pastEvent(std::string action, const Site &site, ThreadId thread) const {
  const ThreadId inBlock = thread % blockLanes();
  return {std::move(action), site.place(), grid.blockIndex(blockNumbers[thread / blockLanes()]),
          grid.threadIndex(inBlock / model::kLanes, inBlock % model::kLanes)};
}

} // namespace vx::check
