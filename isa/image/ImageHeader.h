// The first 64 bytes of an image made by vxcc, as they lie in device memory.
#pragma once

#include <stdint.h>

namespace vx::isa {

inline constexpr uint32_t kImageVersion = 2;
inline constexpr char kImageMagic[8] = {'V', 'X', 'C', 'C', 'I', 'M', 'G', '\n'};

struct ImageHeader {
  uint32_t jump; ///< An instruction that jumps over the header, since upstream's warps start here.
  uint32_t version;
  char magic[8];
  uint64_t fileBytes; ///< Of the whole .vxbin, whose length nothing else records.
  uint32_t checksum;  ///< CRC-32 of the whole .vxbin, with this field as zero.

  /// Code of format 1 knows no LaunchDescriptor. It reads the launch's stackLog2 here, and then the
  /// descriptor's fields from printBuffer up to that one.
  uint32_t format1StackLog2;
  uint32_t format1Fields[7];
  /// From format 2: the loader's promise, made once, that each launch will have a descriptor.
  uint32_t hasDescriptors;
};
static_assert(sizeof(ImageHeader) == 64);

/// The warps of a launch that has a descriptor start this far into the image.
inline constexpr uint64_t kDescribedStartOffset = 92;

} // namespace vx::isa
