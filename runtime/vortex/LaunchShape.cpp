#include "runtime/vortex/LaunchShape.h"

#include "isa/image/KernelLimits.h"
#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Failure.h"
#include "support/Messages.h"
#include "support/Ranges.h"

#include <algorithm>

namespace vx {
namespace {

using isa::Dcr;
using isa::kSharedUnitBytes;

Dcr alongAxis(Dcr x, unsigned axis) { return static_cast<Dcr>(static_cast<uint32_t>(x) + axis); }

uint64_t volume(const LaunchShape::Dimensions &size) {
  return cappedProduct(uint64_t{size[0]} * size[1], size[2]);
}

} // namespace

LaunchShape LaunchShape::readFrom(const isa::DcrFile &dcrs) {
  LaunchShape shape;
  for (unsigned axis = 0; axis < 3; ++axis) {
    shape.grid[axis] = dcrs[alongAxis(Dcr::GridDimX, axis)];
    shape.block[axis] = dcrs[alongAxis(Dcr::BlockDimX, axis)];
    shape.cluster[axis] = std::max(dcrs[alongAxis(Dcr::ClusterDimX, axis)], 1U);
  }
  shape.sharedBytes = dcrs[Dcr::SharedBytes];
  return shape;
}

void LaunchShape::writeTo(isa::DcrFile &dcrs) const {
  // A warp's step is the number of lanes, written with the block's dimensions as its radices.
  uint32_t step = isa::kWarpLanes;
  for (unsigned axis = 0; axis < 3; ++axis) {
    dcrs[alongAxis(Dcr::GridDimX, axis)] = grid[axis];
    dcrs[alongAxis(Dcr::BlockDimX, axis)] = block[axis];
    dcrs[alongAxis(Dcr::ClusterDimX, axis)] = cluster[axis];
    const uint32_t radix = std::max(block[axis], 1U);
    dcrs[alongAxis(Dcr::WarpStepX, axis)] = step % radix;
    step /= radix;
  }
  dcrs[Dcr::BlockThreads] = blockThreads();
  dcrs[Dcr::SharedBytes] = sharedBytes;
}

uint64_t LaunchShape::blocks() const { return volume(grid); }
uint64_t LaunchShape::blockThreads() const { return volume(block); }

uint64_t blockSharedBytes(const isa::Kernel &kernel, uint64_t dynamicBytes) {
  const uint64_t wanted = kernel.declaredSharedBytes + dynamicBytes;
  // The variable that is last here may have others behind it there.
  const bool isOrderOpen = kernel.sharedVariables > 1 && dynamicBytes == 0;
  const uint64_t spare =
      isOrderOpen ? kSharedUnitBytes : roundUp(wanted, kSharedUnitBytes) - wanted;
  return kernel.staticSharedBytes + dynamicBytes + spare;
}

uint32_t residentBlocks(const isa::DeviceShape &device, uint64_t blockThreads,
                        uint64_t sharedBytes) {
  const uint64_t byWarps = device.warpsPerCore / divideUp(blockThreads, isa::kWarpLanes);
  if (sharedBytes == 0)
    return byWarps;
  return std::min(byWarps, device.sharedBytesPerCore / roundUp(sharedBytes, isa::kSharedAlignment));
}

void checkFits(const isa::DeviceShape &device, const LaunchShape &launch, const isa::Kernel *kernel,
               bool isCooperative) {
  if (launch.isEmpty())
    return;
  for (unsigned axis = 0; axis < 3; ++axis)
    require(launch.grid[axis] % launch.cluster[axis] == 0);

  uint64_t sharedBytes = launch.sharedBytes;
  if (kernel) {
    sharedBytes = blockSharedBytes(*kernel, sharedBytes);
    require(kernel->maxBlockThreads == 0 || launch.blockThreads() <= kernel->maxBlockThreads);
    if (const uint32_t largest = 1U << isa::kMaxStackLog2; kernel->stackBytes > largest) {
      reportError("kernel '%s' needs %u bytes of stack for each thread, and the limit is %u",
                  demangle(kernel->name).c_str(), kernel->stackBytes, largest);
      throw Failure{VX_ERR_INVALID_VALUE};
    }
  }

  const uint64_t resident = residentBlocks(device, launch.blockThreads(), sharedBytes);
  if (resident == 0 && discreteDevice())
    reportError("cannot launch kernel '%s': %s", kernel ? demangle(kernel->name).c_str() : "main",
                discreteDevice()->whyNotBlock(launch.blockThreads(), sharedBytes).c_str());
  require(resident > 0);
  require(!isCooperative || launch.blocks() <= resident * device.cores);
}

} // namespace vx
