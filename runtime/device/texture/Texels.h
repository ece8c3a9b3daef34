// Finding a texel, and reading its channels in any format.
#pragma once

#include "runtime/device/Library.h"
#include "runtime/device/texture/Descriptor.h"

namespace vx::texture {

using namespace device;

inline constexpr int kOutside = -1;

VX_INLINE int floorModulo(int value, int modulus) {
  const int remainder = value % modulus;
  return remainder < 0 ? remainder + modulus : remainder;
}

/// The texel that an index stands for, or kOutside.
VX_INLINE int resolve(Axis axis, int index) {
  if (axis.mode == AddressMode::Clamp)
    return clamp(index, 0, axis.size - 1);
  if (axis.mode == AddressMode::Border)
    return index >= 0 && index < axis.size ? index : kOutside;
  if (axis.mode == AddressMode::Wrap)
    return floorModulo(index, axis.size);
  const int folded = floorModulo(index, 2 * axis.size);
  return min(folded, 2 * axis.size - 1 - folded);
}

VX_INLINE uint64_t rowAddress(const Descriptor &texture, uint32_t y, uint32_t z) {
  return texture.data + y * texture.rowPitch + z * texture.slicePitch;
}

/// The address of a texel, or 0 if any coordinate is kOutside.
VX_INLINE uint64_t texelAddress(const Descriptor &texture, int x, int y, int z) {
  const uint64_t offsetInRow = uint64_t{texture.channels * texture.channelBytes} * x;
  return (x | y | z) < 0 ? 0 : rowAddress(texture, y, z) + offsetInRow;
}

/// A channel as 32 bits: an integer, extended by its sign, or a float.
VX_INLINE uint32_t loadChannel(const Descriptor &texture, uint64_t texel, uint32_t channel) {
  if (texel == 0)
    return texture.border[channel];
  const uint64_t address = texel + channel * texture.channelBytes;
  if (texture.channelBytes == 4)
    return *reinterpret_cast<const uint32_t *>(address);
  if (texture.kind == ChannelKind::Float)
    return bitCast<uint32_t>(static_cast<float>(*reinterpret_cast<const _Float16 *>(address)));
  // The channel goes to the top of its word, and from there to the bottom.
  const uint32_t unused = 32 - 8 * texture.channelBytes;
  const auto *bytes = reinterpret_cast<const uint8_t *>(address);
  const uint32_t top = uint32_t{bytes[texture.channelBytes - 1]} << 24 | uint32_t{bytes[0]}
                                                                             << unused;
  return texture.kind == ChannelKind::Signed ? static_cast<int32_t>(top) >> unused : top >> unused;
}

/// `value` as a fraction of the largest integer of its kind and size.
VX_INLINE float normalize(int32_t value, ChannelKind kind, uint32_t bytes) {
  const int32_t largest = (1 << (8 * bytes - (kind == ChannelKind::Signed))) - 1;
  return static_cast<float>(max(value, -largest)) / static_cast<float>(largest);
}

/// What an unfiltered lookup gives for a channel.
VX_INLINE uint32_t readChannel(const Descriptor &texture, uint64_t texel, uint32_t channel) {
  const uint32_t bits = loadChannel(texture, texel, channel);
  if (!texture.readsNormalized)
    return bits;
  return bitCast<uint32_t>(
      normalize(static_cast<int32_t>(bits), texture.kind, texture.channelBytes));
}

} // namespace vx::texture
