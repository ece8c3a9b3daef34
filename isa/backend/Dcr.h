// The device configuration registers: 32-bit values, written by the host, that describe a launch.
#pragma once

#include <array>
#include <cstdint>

namespace vx::isa {

enum class Dcr : uint32_t {
  FlushCaches = 0x000,
  ReadCounter = 0x001,
  StartAddressLow = 0x010,
  StartAddressHigh = 0x011,
  KernelEntryLow = 0x012,
  KernelEntryHigh = 0x013,
  ArgumentsLow = 0x014,
  ArgumentsHigh = 0x015,
  BlockDimX = 0x016,
  BlockDimY = 0x017,
  BlockDimZ = 0x018,
  GridDimX = 0x019,
  GridDimY = 0x01A,
  GridDimZ = 0x01B,
  SharedBytes = 0x01C,
  BlockThreads = 0x01D,
  WarpStepX = 0x01E,
  WarpStepY = 0x01F,
  WarpStepZ = 0x020,
  ClusterDimX = 0x021,
  ClusterDimY = 0x022,
  ClusterDimZ = 0x023,

  // Upstream has none of the following.

  /// Each hart's stack has 2^StackLog2 bytes.
  StackLog2 = 0x030,
  /// 1 promises that a thread touches no stack but its own, which the device then enforces, and
  /// that the code needs no hart number to be unique beyond its block. 0 is upstream's model.
  PrivateHarts = 0x031,
};

inline constexpr uint32_t kDcrCount = 0x40;

/// The values of all the registers.
struct DcrFile {
  std::array<uint32_t, kDcrCount> values{};

  uint32_t &operator[](Dcr dcr) { return values[static_cast<uint32_t>(dcr)]; }
  uint32_t operator[](Dcr dcr) const { return values[static_cast<uint32_t>(dcr)]; }

  /// The address whose low half is in `low` and whose high half is in the next register.
  uint64_t address(Dcr low) const {
    const auto index = static_cast<uint32_t>(low);
    return values[index] | uint64_t{values[index + 1]} << 32;
  }

  void setAddress(Dcr low, uint64_t address) {
    const auto index = static_cast<uint32_t>(low);
    values[index] = static_cast<uint32_t>(address);
    values[index + 1] = static_cast<uint32_t>(address >> 32);
  }
};

} // namespace vx::isa
