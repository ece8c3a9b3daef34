// How launches from kernels reach the host. A thread claims a record by adding its size to `used`,
// fills it in, and makes it the list's `last`. The host runs the launches when their parent has
// ended. docs/kernel-abi.md has the rules; stored images rely on these layouts.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// An image that has a function of this name needs a LaunchList for each launch.
inline constexpr char kLaunchListFunction[] = "__vx_launch_list";

/// What device code can ask about a kernel of its image.
struct KernelFacts {
  uint64_t address;
  uint32_t maxBlockThreads;
  uint32_t maxDynamicSharedBytes;
  // These are as in isa::Kernel.
  uint32_t argumentBytes;
  uint32_t staticSharedBytes;
  uint32_t declaredSharedBytes;
  uint32_t stackBytes;
  uint32_t constantBytes;
  uint32_t architecture;
};

inline constexpr uint32_t kMaxAttributes = 256;
/// No attribute of CUDA's has this number, so the preferred cache configuration takes its place.
inline constexpr uint32_t kCacheConfigAttribute = 0;

/// A limit on pending launches below the default is taken at its word. At any other, the launches
/// of one thread share a place, as on a GPU each has ended by the next; tails aside.
inline constexpr uint64_t kDefaultPendingLaunches = 2048;
/// The highest limit, and the most launches of one grid that may share places.
inline constexpr uint64_t kMostLaunches = uint64_t{1} << 20;

/// What it can ask about its device.
struct DeviceFacts {
  uint64_t stackLimit;
  uint64_t heapLimit;
  uint64_t pendingLimit;
  uint32_t index;
  uint32_t deviceCount;
  uint32_t attributeCount;
  int32_t attributes[kMaxAttributes]; ///< By CUDA's numbers.
};

/// The launch's arguments follow it.
struct alignas(64) LaunchRecord {
  uint64_t previous; ///< Address of the record that was launched before, or 0.
  uint64_t kernel;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t sharedBytes;
  uint32_t isTail;
  uint32_t argumentBytes;
  uint32_t sharesPlace; ///< With an earlier launch of its thread.
};
static_assert(sizeof(LaunchRecord) == 64);

/// A thread's last error, and whether it has a place, lie at its number in the grid, modulo this.
inline constexpr uint64_t kErrorSlots = uint64_t{1} << 24;

/// Records follow it.
struct alignas(LaunchRecord) LaunchList {
  uint64_t kernels; ///< Address of the image's KernelFacts, sorted by address.
  uint64_t kernelCount;
  uint64_t errors;   ///< Address of kErrorSlots zeroed words of 32 bits.
  uint64_t capacity; ///< Bytes for records.
  uint64_t allowed;  ///< How many places the limit on pending ones leaves to this grid.

  // These start as 0.
  uint64_t used;      ///< Bytes claimed, which may pass `capacity`.
  uint64_t attempts;  ///< Places claimed, which may pass `allowed`.
  uint64_t last;      ///< Address of the latest record.
  uint64_t handles;   ///< Streams and events made.
  uint64_t errorsEnd; ///< No slot from here on has been written.

  DeviceFacts device;
  uint64_t sharers; ///< Launches that have claimed no place. Starts as 0.
};

} // namespace vx::isa
