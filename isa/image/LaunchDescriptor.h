// All that device code knows of its launch and that no CSR tells. It ends where the launch's
// arguments begin, so launches of one image can run together.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// Stored images count from its end, so it can grow only at its front.
struct LaunchDescriptor {
  uint64_t launchList;  ///< Address of the LaunchList, or 0.
  uint64_t printBuffer; ///< Address of the PrintBuffer, or 0.
  uint64_t heap;        ///< Address of the device's heap, zeroed when first handed over, or 0.
  uint64_t heapBytes;
  uint32_t dynamicSharedBytes;
  uint32_t isCooperative; ///< 1 if all blocks are resident.
  uint32_t stackLog2;     ///< Equals Dcr::StackLog2. The start-up code relies on its place.
  uint32_t gridBarrier;   ///< Starts as 0.
};
static_assert(sizeof(LaunchDescriptor) == 48);

} // namespace vx::isa
