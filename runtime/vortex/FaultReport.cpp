#include "runtime/vortex/FaultReport.h"

#include "isa/backend/FaultTrace.h"
#include "isa/image/AlignmentCheck.h"
#include "runtime/common/OwnFolder.h"
#include "runtime/vortex/Device.h"
#include "support/Encoding.h"
#include "support/Messages.h"

#include <algorithm>
#include <cinttypes>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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

/// Null if the code there has no line.
const isa::LineRow *lineAt(const LoadedImage &loaded, uint64_t pc) {
  const isa::Image &image = loaded.metadata();
  const uint64_t address = loaded.linkedAddress(pc);
  const auto next = std::ranges::upper_bound(image.lines, address, {}, &isa::LineRow::address);
  const bool isKnown =
      next != image.lines.begin() && address < image.end && std::prev(next)->line != 0;
  return isKnown ? &*std::prev(next) : nullptr;
}

/// Reading DWARF needs LLVM, so another program does it. If that fails, the user loses only its
/// lines.
void runCallerPrinter(std::string_view input) {
  const int file = memfd_create("vortex-fault", MFD_CLOEXEC);
  if (file < 0)
    return;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string path = ownFolder() / "vxcc/vx-callers";
  char *const arguments[] = {path.data(), nullptr};
  // The program's own library path and preloads are not meant for it.
  char *const environment[] = {nullptr};
  pid_t child = 0;
  if (pwrite(file, input.data(), input.size(), 0) == std::ssize(input) &&
      posix_spawn(&child, path.c_str(), &actions, nullptr, arguments, environment) == 0)
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  posix_spawn_file_actions_destroy(&actions);
  close(file);
}

} // namespace

vx_fault_e classifyFault(FaultKind kind) {
  for (const auto &[candidate, faultClass] : kFaultClasses)
    if (candidate == kind)
      return faultClass;
  return VX_FAULT_TRAP;
}

void printCallers(const isa::Fault &fault, const isa::ThreadFrames &frames,
                  const LoadedImage *image, const HostStack *launch) {
  isa::FaultTrace trace;
  if (image) {
    const isa::LineRow *row = lineAt(*image, fault.pc);
    trace = {image->metadata().debugFile,
             image->linkedAddress(0),
             fault.pc,
             row ? row->line : 0,
             frames,
             {}};
  }
  if (launch)
    trace.launch = launch->portable();
  if (!trace.debugFile.empty() || !trace.launch.empty())
    runCallerPrinter(Encoder().put(trace).bytes());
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
  if (const isa::LineRow *row = image ? lineAt(*image, fault.pc) : nullptr)
    place +=
        formatText(", at %s:%u", image->metadata().sourceFiles.at(row->file).c_str(), row->line);

  const auto &[blockX, blockY, blockZ] = fault.block;
  const auto &[threadX, threadY, threadZ] = fault.thread;
  return formatText("%.*s in kernel '%s', block (%u,%u,%u), thread (%u,%u,%u), %s",
                    static_cast<int>(what.size()), what.data(), demangle(kernelName).c_str(),
                    blockX, blockY, blockZ, threadX, threadY, threadZ, place.c_str());
}

} // namespace vx
