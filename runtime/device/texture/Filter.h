// Linear filtering, bit for bit as NVIDIA's texture units do it.
//
// CUDA documents only that weights have 8 bits of fraction. The rest is fitted to what a real GPU
// gives in tests/runtime/programs/texture_*.cu.
#pragma once

#include "runtime/device/Float.h"
#include "runtime/device/texture/Texels.h"

namespace vx::texture {

inline constexpr int kWeightBits = 8;
inline constexpr int kWholeWeight = 1 << kWeightBits;

/// The four texels around a point in one slice, x first.
struct Quad {
  uint64_t texels[4];
  int weights[4];
};

VX_INLINE int scaleWeight(int weight, int fraction) {
  return (weight * fraction + kWholeWeight / 2) >> kWeightBits;
}

/// Shares out a slice's weight, first along x and then along y, so that the parts add up to it.
VX_INLINE void shareWeight(int weight, int xFraction, int yFraction, int (&parts)[4]) {
  const int right = scaleWeight(weight, xFraction);
  const int left = weight - right;
  parts[0] = scaleWeight(left, kWholeWeight - yFraction);
  parts[2] = left - parts[0];
  parts[3] = scaleWeight(right, yFraction);
  parts[1] = right - parts[3];
}

VX_INLINE int fractionBits(const Descriptor &texture) {
  return texture.channelBytes == 2 ? 10 : 23;
}

VX_INLINE double powerOfTwo(int exponent) {
  return bitCast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// The texels are aligned to the largest that has any weight, and lose all but four of the bits
/// that then fall below its last. The sum of the products is exact.
VX_INLINE double sumFloats(const Descriptor &texture, const Quad &quad, uint32_t channel) {
  constexpr int kGuardBits = 4;
  constexpr int kZero = -127;
  constexpr int kNotFinite = 128;
  float values[4];
  int exponent = kZero;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    const auto value = bitCast<float>(loadChannel(texture, quad.texels[corner], channel));
    values[corner] = quad.weights[corner] > 0 ? flush(value) : -0.0F;
    exponent =
        max(exponent, static_cast<int>(bitCast<uint32_t>(values[corner]) >> 23 & 0xFF) + kZero);
  }
  if (exponent == kZero || exponent == kNotFinite)
    return values[0] + values[1] + values[2] + values[3];

  const int unit = exponent - fractionBits(texture) - kGuardBits;
  int64_t sum = 0;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner)
    sum += int64_t{static_cast<int32_t>(values[corner] * powerOfTwo(-unit))} * quad.weights[corner];
  return static_cast<double>(sum) * powerOfTwo(unit - kWeightBits);
}

/// To the precision of the texture's own format, with ties away from zero.
VX_INLINE float roundSum(const Descriptor &texture, double sum) {
  const uint64_t lastBit = uint64_t{1} << (52 - fractionBits(texture));
  return static_cast<float>(bitCast<double>((bitCast<uint64_t>(sum) + lastBit / 2) & -lastBit));
}

VX_INLINE int32_t sumIntegers(const Descriptor &texture, const Quad &quad, uint32_t channel) {
  int32_t sum = 0;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner)
    sum += static_cast<int32_t>(loadChannel(texture, quad.texels[corner], channel)) *
           quad.weights[corner];
  return sum;
}

/// Filtered integers come out with 16 bits, whatever they had.
VX_INLINE float normalizeSum(const Descriptor &texture, int32_t sum) {
  int32_t wide = (sum + kWholeWeight / 2) >> kWeightBits;
  if (texture.channelBytes == 1 && texture.kind == ChannelKind::Unsigned)
    wide += sum;
  else if (texture.channelBytes == 1) // Times 32767 / (127 * 256), nearly.
    wide = sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
  return normalize(wide, texture.kind, 2);
}

template <int kSlices>
VX_INLINE float filter(const Descriptor &texture, const Quad (&quads)[kSlices], uint32_t channel) {
  if (texture.kind == ChannelKind::Float) {
    double sum = -0.0;
#pragma unroll
    for (const Quad &quad : quads)
      sum += sumFloats(texture, quad, channel);
    return roundSum(texture, sum);
  }
  int32_t sum = 0;
#pragma unroll
  for (const Quad &quad : quads)
    sum += sumIntegers(texture, quad, channel);
  return normalizeSum(texture, sum);
}

} // namespace vx::texture
