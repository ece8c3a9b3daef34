// The device's address space. Two windows belong to the device itself: the stacks, which grow down
// from kSharedWindowBase, and shared memory, which lies above it. Every other address is global
// memory, and exists only where the host has mapped a Region.
#pragma once

#include <stdint.h>

namespace vx::isa {

inline constexpr unsigned kAddressBits = 48;
inline constexpr uint64_t kGlobalMemoryBytes = uint64_t{8} << 30;

/// Upstream's console rings and exit code lie below this address. Only a launch of an image that
/// vxcc did not make has them mapped, so a null pointer faults in a CUDA kernel.
inline constexpr uint64_t kIoBase = 0x40;
inline constexpr uint64_t kIoEnd = 0x10000;

inline constexpr uint64_t kImageLinkAddress = 0x180000000;

/// Hart h has the 2^StackLog2 bytes that end at kStackTop - (h << StackLog2). With
/// Dcr::PrivateHarts, each core counts its harts from 0 and has a window of its own.
inline constexpr uint64_t kStackTop = 0x1FFFF0000;
inline constexpr uint64_t kStackWindowBase = 0x190000000;
inline constexpr unsigned kMinStackLog2 = 8;
inline constexpr unsigned kMaxStackLog2 = 19;
inline constexpr unsigned kUpstreamStackLog2 = 13;

/// A block may touch only its own share: the launch's SharedBytes, rounded up to kSharedAlignment.
inline constexpr uint64_t kSharedWindowBase = kStackTop;
inline constexpr uint64_t kSharedWindowBytes = uint64_t{256} << 10;
inline constexpr uint64_t kSharedAlignment = 64;

/// A range of global memory and the host memory that backs it. `address`, `size` and `host` are
/// multiples of 8, so an aligned access lies wholly inside a region or wholly outside.
struct Region {
  uint64_t address;
  uint64_t size;
  uint8_t *host;
  bool writable;

  constexpr bool holds(uint64_t at) const { return at - address < size; }
  bool operator==(const Region &) const = default;
};

} // namespace vx::isa
