#include "vxops/Tiling.h"

#include <algorithm>
#include <cstdlib>

namespace vx::ops {
namespace {

int attributeOf(cudaDeviceAttr attribute) {
  int value = 0;
  requireSuccess(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

Tiling tileTeams(int64_t rows, int teamThreads) {
  rows = std::max<int64_t>(rows, 1);
  const int64_t teams = std::min<int64_t>(rows, currentDevice().blockThreads / teamThreads);
  return {.grid = dim3(divideRoundingUp(rows, teams)), .block = dim3(teamThreads, teams)};
}

} // namespace

const Device &currentDevice() {
  static const Device device = {
      .cores = attributeOf(cudaDevAttrMultiProcessorCount),
      .warpsPerCore = attributeOf(cudaDevAttrMaxThreadsPerMultiProcessor) / kWarpThreads,
      .blockThreads = std::min(kMaxBlockThreads, attributeOf(cudaDevAttrMaxThreadsPerBlock))};
  return device;
}

Tiling tileElements(int64_t count) {
  // Several elements a thread pay for its start. Many more blocks than are resident even out the
  // load, and let simx use all host threads.
  constexpr int64_t kElementsPerThread = 8;
  constexpr int64_t kBlocksPerCore = 256;
  const Device &device = currentDevice();
  const int64_t warps = std::max<int64_t>(divideRoundingUp(count, kWarpThreads), 1);
  const int64_t threads = std::min<int64_t>(warps * kWarpThreads, device.blockThreads);
  const int64_t blocks = std::clamp<int64_t>(divideRoundingUp(count, threads * kElementsPerThread),
                                             1, device.cores * kBlocksPerCore);
  return {.grid = dim3(blocks), .block = dim3(threads)};
}

Tiling tileRows(int64_t rows, int64_t length, bool isAdjacent) {
  if (length < kWarpThreads || (!isAdjacent && rows >= kWarpThreads))
    return tileRowPerThread(rows);
  const Device &device = currentDevice();
  const bool hasRowForEachWarp = rows >= device.cores * device.warpsPerCore;
  const bool isLong = length >= 4 * device.blockThreads;
  return tileTeams(rows, isLong && !hasRowForEachWarp ? device.blockThreads : kWarpThreads);
}

Tiling tileRowPerThread(int64_t rows) { return tileTeams(rows, 1); }

Tiling tileWarps(int64_t count) { return {.grid = dim3(count), .block = dim3(kWarpThreads)}; }

int64_t lengthOfRuns(int64_t rows, int64_t rowLength) {
  constexpr int64_t kLeastPerLane = 4;
  constexpr int64_t kMostPerLane = 128;
  const Device &device = currentDevice();
  const int64_t lanes = int64_t{kWarpThreads} * device.cores * device.warpsPerCore;
  return kWarpThreads * std::clamp(rows * rowLength / lanes, kLeastPerLane, kMostPerLane);
}

Dims select(const Dims &dims, unsigned axes) {
  Dims result;
  for (int axis = 0; axis < dims.size(); ++axis)
    if (axes >> axis & 1)
      result.append(dims[axis]);
  return result;
}

void sortAxes(Dims &shape, Dims *strides, int count) {
  for (int sorted = 1; sorted < shape.size(); ++sorted) {
    for (int axis = sorted; axis > 0; --axis) {
      if (std::abs(strides[0][axis - 1]) >= std::abs(strides[0][axis]))
        break;
      std::swap(shape[axis - 1], shape[axis]);
      for (int tensor = 0; tensor < count; ++tensor)
        std::swap(strides[tensor][axis - 1], strides[tensor][axis]);
    }
  }
}

void mergeAxes(Dims &shape, Dims *strides, int count) {
  const bool isEmpty = std::find(shape.begin(), shape.end(), 0) != shape.end();
  unsigned kept = 0;
  int outer = -1;
  for (int axis = 0; axis < shape.size() && !isEmpty; ++axis) {
    if (shape[axis] == 1)
      continue;
    const auto stepsAsOne = [&](const Dims &own) { return own[outer] == own[axis] * shape[axis]; };
    if (outer >= 0 && std::all_of(strides, strides + count, stepsAsOne)) {
      shape[axis] *= shape[outer];
      kept &= ~(1U << outer);
    }
    kept |= 1U << axis;
    outer = axis;
  }
  shape = kept ? select(shape, kept) : Dims{isEmpty ? 0 : 1};
  for (int tensor = 0; tensor < count; ++tensor)
    strides[tensor] = kept ? select(strides[tensor], kept) : Dims{0};
}

} // namespace vx::ops
