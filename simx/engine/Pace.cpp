#include "isa/image/KernelLimits.h"
#include "isa/image/LaunchDescriptor.h"
#include "simx/engine/Warp.h"

#include <bit>

namespace vx::simx {
namespace {

constexpr uint64_t kArgumentBlockBytes = std::bit_ceil(isa::kMaxArgumentBytes);

Memories memoryAt(const Warp &warp, uint64_t address) {
  if (warp.sharedWindow.covers(address, 0))
    return kSharedMemory;
  const uint64_t descriptor = warp.grid->arguments - sizeof(isa::LaunchDescriptor);
  const bool isOwnOrConstant =
      isStackAddress(address) || warp.commons->codeWindow.covers(address, 0) ||
      address - descriptor < sizeof(isa::LaunchDescriptor) + kArgumentBlockBytes;
  return isOwnOrConstant ? 0 : kGlobalMemory;
}

} // namespace

bool keepPace(Warp &warp, const Op &access) {
  const Registers &regs = warp.regs;
  const uint64_t base = hasPattern(regs.form[access.a])
                            ? regs.base[access.a]
                            : warp.peek(access.a, lowestLane(warp.mask));
  const Memories memory = memoryAt(warp, base + access.immediate);
  Pace &pace = warp.pace;
  if (access.operation.action == Action::Load) {
    pace.loaded |= memory;
    return false;
  }
  if ((pace.loaded & memory) == 0 || warp.grid->blockWarps == 1)
    return false;
  pace = {0, pace.pauses + 1};
  warp.status = WarpStatus::Paused;
  return true;
}

} // namespace vx::simx
