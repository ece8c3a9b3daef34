#include "tools/vxgdb/stub/Reports.h"

#include "isa/image/AlignmentCheck.h"
#include "support/Messages.h"

#include "llvm/Support/JSON.h"

#include <cinttypes>

namespace vx::debug {
namespace {

namespace json = llvm::json;
using isa::FaultKind;

/// As gdb's protocol numbers them.
enum Signal : uint8_t {
  kInterrupt = 2,
  kIllegal = 4,
  kTrap = 5,
  kAbort = 6,
  kBus = 10,
  kSegv = 11
};

constexpr std::pair<FaultKind, Signal> kAddressFaults[] = {{FaultKind::IllegalLoad, kSegv},
                                                           {FaultKind::IllegalStore, kSegv},
                                                           {FaultKind::StackOverflow, kSegv},
                                                           {FaultKind::MisalignedLoad, kBus},
                                                           {FaultKind::MisalignedStore, kBus}};

std::optional<Signal> addressSignalOf(FaultKind kind) {
  for (const auto &[candidate, signal] : kAddressFaults)
    if (candidate == kind)
      return signal;
  return std::nullopt;
}

Signal signalOf(FaultKind kind) {
  const bool aborts = kind == FaultKind::Trap || kind == FaultKind::BarrierDeadlock;
  return addressSignalOf(kind).value_or(aborts ? kAbort : kIllegal);
}

const char *keywordOf(Access access) {
  if (access == Access::Write)
    return "watch";
  return access == Access::Read ? "rwatch" : "awatch";
}

std::string describeFault(const Scene &scene, const Libraries &libraries, const Stop &stop) {
  const uint64_t pc = scene.registers()[kPcRegister];
  if (const Library *library = libraries.find(pc);
      library && stop.fault == FaultKind::MisalignedLoad) {
    const isa::Image &image = library->image;
    std::string check = isa::describeAlignmentCheck(image, library->linkedAddress(pc));
    if (!check.empty())
      return check;
  }
  const std::string what(isa::describe(stop.fault));
  return addressSignalOf(stop.fault) ? what + formatText(" (0x%" PRIx64 ")", stop.address) : what;
}

json::Object describeLaunch(const LaunchState &launch) {
  return json::Object{{"kernel", json::fixUTF8(demangle(launch.kernel))},
                      {"gridDim", json::Array(launch.gridDim)},
                      {"blockDim", json::Array(launch.blockDim)}};
}

json::Array describeWarps(const Scene &scene, const LaunchState &launch) {
  constexpr const char *kActivities[] = {"running", "at a barrier", "finished"};
  json::Array warps;
  for (const BlockState &block : launch.blocks)
    for (const WarpState &warp : block.warps)
      warps.push_back(json::Object{{"number", warp.number},
                                   {"block", json::Array(block.index)},
                                   {"rank", &warp - block.warps.data()},
                                   {"activity", kActivities[static_cast<size_t>(warp.activity)]},
                                   {"lanes", warp.lanes},
                                   {"active", warp.active},
                                   {"pcs", json::Array(scene.registerOf(warp, kPcRegister))}});
  return warps;
}

} // namespace

std::string stopReply(unsigned signal, llvm::StringRef details) {
  return formatText("T%02xthread:1;%s", signal, details.str().c_str());
}

std::string stopReply(const Stop &stop) {
  switch (stop.reason) {
  case Reason::Breakpoint:
    return stopReply(kTrap, "swbreak:;");
  case Reason::Watchpoint:
    return stopReply(kTrap, formatText("%s:%" PRIx64 ";", keywordOf(stop.access), stop.address));
  case Reason::Fault:
    return stopReply(signalOf(stop.fault));
  // gdb would take a trap in the middle of a step for the step's own.
  case Reason::Finding:
    return stopReply(kAbort);
  case Reason::Interrupt:
    return stopReply(kInterrupt);
  default:
    return stopReply(kTrap);
  }
}

std::string describeScene(const Scene &scene, const Libraries &libraries, bool listsAll) {
  const std::optional<Stop> &stop = scene.stop();
  const std::optional<Focus> &focus = scene.focus();
  if (!stop || !focus)
    return "null";

  json::Object all = describeLaunch(*focus->launch);
  all["warp"] = focus->warp->number;
  all["rank"] = focus->rank();
  all["lane"] = focus->lane;
  all["block"] = json::Array(focus->block->index);
  all["isActive"] = model::contains(focus->warp->active, focus->lane);
  all["cause"] = stop->reason == Reason::Fault
                     ? "CUDA fault: " + describeFault(scene, libraries, *stop)
                     : json::fixUTF8(stop->finding);
  json::Array launches;
  for (const LaunchState &launch : stop->launches) {
    if (!listsAll)
      break;
    json::Object described = describeLaunch(launch);
    described["warps"] = describeWarps(scene, launch);
    launches.push_back(std::move(described));
  }
  all["launches"] = std::move(launches);

  std::string text;
  llvm::raw_string_ostream(text) << json::Value(std::move(all));
  return text;
}

} // namespace vx::debug
