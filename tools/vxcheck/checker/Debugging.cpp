#include "tools/vxcheck/checker/Debugging.h"

namespace vx::check {
namespace {

std::string summarise(const Finding &finding) {
  std::string text =
      "vxcheck: " + finding.message + " [" + std::string(infoOf(finding.kind).id) + "]";
  for (const Event &event : finding.events) {
    text += "\n  " + event.action;
    if (event.block && event.thread)
      text += " by thread " + formatIndex(*event.thread) + " of block " + formatIndex(*event.block);
    if (event.place.line != 0)
      text += " at " + event.place.file + ":" + std::to_string(event.place.line);
  }
  return finding.hint.empty() ? text : text + "\n  note: " + finding.hint;
}

} // namespace

void showInKernel(const Finding &finding) {
  // The debugger stops for a fault by itself.
  if (!debugger || finding.kind == Kind::Fault)
    return;
  const Event culprit = finding.events.empty() ? Event() : finding.events.front();
  debugger->stopInKernel(summarise(finding), culprit.block, culprit.thread);
}

void showOnHost(const Finding &finding) {
  if (debugger)
    debugger->stopOnHost(summarise(finding));
}

} // namespace vx::check

void vx_check_set_debugger(vx::tools::Debugger *debugger) { vx::check::debugger = debugger; }
