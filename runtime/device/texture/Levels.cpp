// Chooses and blends the levels of a mipmapped texture, for tex2DLod, tex2DGrad and their kin. A
// texture that has no mipmap is its own level 0.

#include "runtime/device/Float.h"
#include "runtime/device/texture/Filter.h"
#include "runtime/device/texture/Lookups.h"

using namespace vx::texture;

namespace {

/// Beyond every level, whatever the bias.
constexpr int kFarthest = 128 * kWholeLevel;

VX_INLINE int choose(const Descriptor::Mipmap &mipmap, int wanted) {
  const int level =
      clamp(clamp(wanted, -kFarthest, kFarthest) + mipmap.bias, mipmap.least, mipmap.greatest);
  return mipmap.blends ? level : (level + kWholeLevel / 2) & -kWholeLevel;
}

/// log2 of the square root, as a level. Each squaring of the significand gives one more bit.
VX_INLINE int levelOfSquare(float square) {
  constexpr int kSignificandBits = 23;
  constexpr int kExponentBias = 127;
  const auto bits = bitCast<uint32_t>(square);
  int level = static_cast<int>(bits >> kSignificandBits) - kExponentBias;
  auto significand = bitCast<float>(bits - (static_cast<uint32_t>(level) << kSignificandBits));
#pragma unroll
  for (int unit = 2; unit < kWholeLevel; unit *= 2) {
    significand *= significand;
    level = 2 * level + (significand >= 2);
    significand *= significand >= 2 ? 0.5F : 1;
  }
  return level;
}

} // namespace

extern "C" {

int __vx_texture_level_at(const Descriptor &texture, float level) {
  return choose(texture.mipmap, toInteger<int32_t, Rounding::Down>(double{level} * kWholeLevel));
}

/// The gradients are in normalised coordinates. All three axes of a cube are as long as a face.
int __vx_texture_level_for(const Descriptor &texture, Floats across, Floats down, bool isCube) {
  if (!texture.mipmap.isPresent)
    return 0;
  const Axis *axes = (&texture)[1].axes;
  const auto squareOf = [&](Floats gradient) {
    const float x = gradient.x * static_cast<float>(axes[0].size);
    const float y = gradient.y * static_cast<float>(axes[1].size);
    const float z = gradient.z * static_cast<float>(axes[isCube ? 0 : 2].size);
    return x * x + y * y + z * z;
  };
  const float first = squareOf(across);
  const float second = squareOf(down);
  return choose(texture.mipmap, levelOfSquare(first > second ? first : second));
}

/// The lower or the upper of the two levels around `level`. Null if the upper has no weight.
const Descriptor *__vx_texture_level(const Descriptor &texture, int level, bool isUpper) {
  if (isUpper && level % kWholeLevel == 0)
    return nullptr;
  return &texture + texture.mipmap.isPresent + level / kWholeLevel + isUpper;
}

Channels __vx_texture_blend(Channels lower, Channels upper, int level) {
  const float weight = static_cast<float>(level % kWholeLevel) / kWholeLevel;
  return bitCast<Channels>(bitCast<Floats>(lower) * (1 - weight) + bitCast<Floats>(upper) * weight);
}
}
