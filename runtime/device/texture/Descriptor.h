// A texture or surface object is the device address of one of these. The CUDA runtime writes it and
// the device library reads it.
#pragma once

#include <stdint.h>

namespace vx::texture {

/// The values are those of cudaTextureAddressMode.
enum class AddressMode : uint32_t { Wrap, Clamp, Mirror, Border };

/// The values are those of cudaChannelFormatKind.
enum class ChannelKind : uint32_t { Signed, Unsigned, Float };

struct Axis {
  int32_t size;
  AddressMode mode;
};

/// Levels of detail are in fixed point, with this for 1.
inline constexpr int32_t kWholeLevel = 256;

struct Descriptor {
  uint64_t data;
  uint64_t rowPitch;
  uint64_t slicePitch;
  /// The layers of an array, and the faces of a cube, lie along the third axis.
  Axis axes[3];

  ChannelKind kind;
  uint32_t channels;
  uint32_t channelBytes;
  /// What lies outside in AddressMode::Border, as a texel's channels, each widened to 32 bits.
  uint32_t border[4];

  bool hasNormalizedCoordinates;
  bool isLinear;
  /// Integers are read as fractions of the largest.
  bool readsNormalized;

  /// If it is present, one descriptor for each level follows. This one is then that of the level
  /// for a lookup that names none.
  struct Mipmap {
    bool isPresent;
    bool blends;
    int32_t bias;
    int32_t least;
    int32_t greatest;
  } mipmap;
};

} // namespace vx::texture
