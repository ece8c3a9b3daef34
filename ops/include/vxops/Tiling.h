// The host's side of a kernel: how work is split over the device, and the launch itself.
#pragma once

#include "vxops/Checks.h"

namespace vx::ops {

inline constexpr int kWarpThreads = 32;
inline constexpr int kMaxBlockThreads = 256;

struct Device {
  int cores;
  int warpsPerCore;
  int blockThreads; ///< The size to give a block: kMaxBlockThreads, or less on a small core.
};

const Device &currentDevice();

constexpr int64_t divideRoundingUp(int64_t count, int64_t part) {
  return (count + part - 1) / part;
}

/// For a kernel whose threads loop over threadElements(count).
Tiling tileElements(int64_t count);

/// For a kernel that gives each row to a Team. `isAdjacent` says that a row's elements are
/// neighbours in memory, so that a warp can read them together.
Tiling tileRows(int64_t rows, int64_t length, bool isAdjacent);

/// The same with teams of one thread, for work on a row that cannot be shared.
Tiling tileRowPerThread(int64_t rows);

/// Blocks of one warp, for warps that share nothing. The compiler then knows that what follows from
/// blockIdx is the same in all lanes, and simx streams through memory without changing warps.
Tiling tileWarps(int64_t count);

/// How many elements of a row to give each warp, so that all have work and few starts are paid for.
int64_t lengthOfRuns(int64_t rows, int64_t rowLength);

/// The items whose bits are set in `axes`.
Dims select(const Dims &dims, unsigned axes);

/// Reorders the axes that `count` tensors share, so that the first tensor's strides fall.
void sortAxes(Dims &shape, Dims *strides, int count);

/// Joins the neighbouring axes that all `count` tensors step through as one. At least one is left.
void mergeAxes(Dims &shape, Dims *strides, int count);

/// Starts kernels as a tiling says: `launch(kernel, arguments...)`.
struct Launch {
  Tiling tiling;
  cudaStream_t stream;
  void *workspace; ///< Has tiling.workspaceBytes.

  /// For a further kernel of the same call.
  Launch with(const Tiling &other) const { return {other, stream, workspace}; }

  template <class... Parameters>
  void operator()(void (*kernel)(Parameters...), std::decay_t<Parameters>... arguments) const {
    void *addresses[] = {&arguments...};
    requireSuccess(cudaLaunchKernel(reinterpret_cast<const void *>(kernel), tiling.grid,
                                    tiling.block, addresses, tiling.sharedBytes, stream));
  }
};

} // namespace vx::ops
