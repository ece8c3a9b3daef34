#include "isa/model/Grid.h"

#include <algorithm>

namespace vx::model {
namespace {

using isa::Dcr;

uint64_t volume(const Index3 &extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

/// Numbers run along x first.
Index3 coordinates(uint64_t number, const Index3 &extent) {
  if (number < extent[0])
    return {static_cast<uint32_t>(number), 0, 0};
  const uint64_t row = number / extent[0];
  return {static_cast<uint32_t>(number % extent[0]), static_cast<uint32_t>(row % extent[1]),
          static_cast<uint32_t>(row / extent[1])};
}

} // namespace

Grid::Grid(const isa::DeviceShape &shape, const isa::Launch &launch,
           std::shared_ptr<RegionCache> cache)
    : shape(shape), regions(std::move(cache)) {
  regions->beginLaunch(*launch.memory);
  const isa::DcrFile &dcrs = launch.dcrs;
  startAddress = dcrs.address(Dcr::StartAddressLow);
  kernelEntry = dcrs.address(Dcr::KernelEntryLow);
  arguments = dcrs.address(Dcr::ArgumentsLow);
  blockDim = {dcrs[Dcr::BlockDimX], dcrs[Dcr::BlockDimY], dcrs[Dcr::BlockDimZ]};
  gridDim = {dcrs[Dcr::GridDimX], dcrs[Dcr::GridDimY], dcrs[Dcr::GridDimZ]};
  blockThreads = volume(blockDim);
  blockWarps = (blockThreads + kLanes - 1) / kLanes;
  blockCount = blockThreads == 0 ? 0 : volume(gridDim);
  clusterSize =
      std::max(dcrs[Dcr::ClusterDimX] * dcrs[Dcr::ClusterDimY] * dcrs[Dcr::ClusterDimZ], 1U);
  sharedBytes = (dcrs[Dcr::SharedBytes] + isa::kSharedAlignment - 1) & -isa::kSharedAlignment;
  stackLog2 = std::clamp(dcrs[Dcr::StackLog2], isa::kMinStackLog2, isa::kMaxStackLog2);
  privateHarts = dcrs[Dcr::PrivateHarts] != 0;
}

uint32_t Grid::blocksPerCore() const {
  return std::min(shape.warpsPerCore / blockWarps,
                  shape.sharedBytesPerCore / std::max(sharedBytes, 1U));
}

LaneMask Grid::lanesOf(unsigned rank) const { return lowBits(blockThreads - rank * kLanes); }

Index3 Grid::blockIndex(uint64_t number) const { return coordinates(number, gridDim); }

Index3 Grid::threadIndex(unsigned rank, unsigned lane) const {
  const uint32_t number = rank * kLanes + lane;
  // Lanes past the end of a one-dimensional block count on, which keeps its last warp regular.
  return blockDim[0] == blockThreads ? Index3{number, 0, 0} : coordinates(number, blockDim);
}

} // namespace vx::model
