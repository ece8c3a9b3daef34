#include "runtime/vortex/FaultReport.h"

#include "isa/image/AlignmentCheck.h"
#include "runtime/vortex/Device.h"
#include "support/Messages.h"

#include <algorithm>
#include <cinttypes>

namespace vx {
namespace {

using isa::FaultKind;

constexpr std::pair<FaultKind, vx_fault_e> kFaultClasses[] = {
    {FaultKind::None, VX_FAULT_NONE},
    {FaultKind::IllegalInstruction, VX_FAULT_ILLEGAL_INSTRUCTION},
    {FaultKind::IllegalFetch, VX_FAULT_ILLEGAL_PC},
    {FaultKind::IllegalLoad, VX_FAULT_ILLEGAL_ADDRESS},
    {FaultKind::IllegalStore, VX_FAULT_ILLEGAL_ADDRESS},
    {FaultKind::MisalignedLoad, VX_FAULT_MISALIGNED_ADDRESS},
    {FaultKind::MisalignedStore, VX_FAULT_MISALIGNED_ADDRESS},
    {FaultKind::StackOverflow, VX_FAULT_STACK_OVERFLOW},
    {FaultKind::DivergentBranch, VX_FAULT_DIVERGENCE},
    {FaultKind::UnbalancedJoin, VX_FAULT_DIVERGENCE},
    {FaultKind::BarrierDeadlock, VX_FAULT_DEADLOCK},
    {FaultKind::Interrupted, VX_FAULT_INTERRUPTED},
};

/// ", at FILE:LINE", or nothing.
std::string sourceLine(const LoadedImage &loaded, uint64_t pc) {
  const isa::Image &image = loaded.metadata();
  const uint64_t address = loaded.linkedAddress(pc);
  const auto next = std::ranges::upper_bound(image.lines, address, {}, &isa::LineRow::address);
  if (next == image.lines.begin() || address >= image.end)
    return {};
  const isa::LineRow &row = *std::prev(next);
  if (row.line == 0)
    return {};
  return formatText(", at %s:%u", image.sourceFiles.at(row.file).c_str(), row.line);
}

} // namespace

vx_fault_e classifyFault(FaultKind kind) {
  for (const auto &[candidate, faultClass] : kFaultClasses)
    if (candidate == kind)
      return faultClass;
  return VX_FAULT_TRAP;
}

std::string describeDevice(const Device &device, const isa::Fault &fault) {
  if (visibleDevices().size() == 1)
    return {};
  const bool isPeers = device.memory.lacksPeerAccessTo(fault.address);
  return formatText(", on device %u%s", device.index,
                    isPeers ? ", which has no peer access to the device with that address" : "");
}

std::string describeFault(std::string_view what, const isa::Fault &fault, const char *kernelName,
                          const LoadedImage *image) {
  if (image && fault.pc - image->buffer()->address() >= image->buffer()->size())
    image = nullptr;
  // The pc is given as vxdump shows it, wherever the image was loaded.
  const uint64_t pc = image ? image->linkedAddress(fault.pc) : fault.pc;
  const bool isAccess = fault.address != fault.pc || fault.kind == FaultKind::IllegalFetch;
  std::string place = formatText("address 0x%" PRIx64, isAccess ? fault.address : pc);
  if (fault.address != fault.pc)
    place += formatText(", pc 0x%" PRIx64, pc);
  const std::string check = image ? isa::describeAlignmentCheck(image->metadata(), pc) : "";
  if (fault.kind == FaultKind::MisalignedLoad && !check.empty()) {
    what = check;
    place = formatText("pc 0x%" PRIx64, pc);
  }
  if (image)
    place += sourceLine(*image, fault.pc);

  const auto &[blockX, blockY, blockZ] = fault.block;
  const auto &[threadX, threadY, threadZ] = fault.thread;
  return formatText("%.*s in kernel '%s', block (%u,%u,%u), thread (%u,%u,%u), %s",
                    static_cast<int>(what.size()), what.data(), demangle(kernelName).c_str(),
                    blockX, blockY, blockZ, threadX, threadY, threadZ, place.c_str());
}

} // namespace vx
