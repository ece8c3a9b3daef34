#include "tools/vxcheck/checker/Command.h"

#include "support/Messages.h"

namespace vx::check {

std::string BufferUse::describe(Touch touch) const {
  constexpr const char *kActions[kTouchCount] = {"read", "write", "volatile or atomic read",
                                                 "volatile or atomic write"};
  return kActions[touch] + (" by " + (program ? "kernel '" + demangle(actor) + "'" : actor));
}

void BufferUse::addTo(Finding &finding, Touch touch, const Run &run) const {
  if (!program) {
    finding.events.push_back(Event::onHost(describe(touch), command->caller.portable()));
    return;
  }
  finding.events.push_back({describe(touch), run.site->place()});
  finding.launches.push_back(Event::onHost(
      finding.kernel.empty() ? "launched" : "the other launched", command->caller.portable()));
  if (finding.kernel.empty())
    finding.kernel = actor;
}

} // namespace vx::check
