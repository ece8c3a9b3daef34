// The first 64 bytes of an image made by vxcc, as they lie in device memory. The loader checks the
// first part and fills in the second, from which device code learns about its surroundings.
#pragma once

#include <stdint.h>

namespace vx::isa {

inline constexpr uint32_t kImageVersion = 1;
inline constexpr char kImageMagic[8] = {'V', 'X', 'C', 'C', 'I', 'M', 'G', '\n'};

struct ImageHeader {
  uint32_t jump; ///< An instruction that jumps over the header, since warps start here.
  uint32_t version;
  char magic[8];
  uint64_t fileBytes; ///< Of the whole .vxbin, whose length nothing else records.
  uint32_t checksum;  ///< CRC-32 of the whole .vxbin, with this field as zero.

  uint32_t stackLog2;   ///< Equals the launch's Dcr::StackLog2.
  uint64_t printBuffer; ///< Address of the PrintBuffer, or 0.
  uint64_t heap;        ///< Address of the device heap, zeroed when first handed over, or 0.
  uint64_t heapBytes;
  uint32_t dynamicSharedBytes; ///< Of the running launch.
  uint32_t isCooperative;      ///< 1 if all blocks of the running launch are resident.
};
static_assert(sizeof(ImageHeader) == 64);

} // namespace vx::isa
