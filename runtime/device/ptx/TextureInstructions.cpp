// tex, tld4, suld and sust.

#include "runtime/device/ptx/Ptx.h"
#include "runtime/device/texture/Lookups.h"

using namespace vx::texture;
using vx::device::Modifiers;
using vx::ptx::TextureShape;

namespace {

struct Point {
  TextureShape shape;
  uint32_t layer;
  float x, y, z;
};

VX_INLINE Channels lookUp(const Descriptor &texture, Point at) {
  if (at.shape == TextureShape::Flat)
    return __vx_texture_2d(texture, at.x, at.y, at.layer);
  return at.shape == TextureShape::Solid ? __vx_texture_3d(texture, at.x, at.y, at.z)
                                         : __vx_texture_cube(texture, at.x, at.y, at.z, at.layer);
}

VX_INLINE Channels lookUpAround(const Descriptor &texture, Point at, int level) {
  const Channels lower = lookUp(*__vx_texture_level(texture, level, false), at);
  const Descriptor *upper = __vx_texture_level(texture, level, true);
  return upper ? __vx_texture_blend(lower, lookUp(*upper, at), level) : lower;
}

} // namespace

VX_PTX(Channels, texture_fetch)(const Descriptor &texture, int index, Modifiers) {
  return __vx_texture_fetch(texture, index);
}

VX_PTX(Channels, texture)(const Descriptor &texture, TextureShape shape, uint32_t layer, float x,
                          float y, float z, Modifiers) {
  return lookUp(texture, {shape, layer, x, y, z});
}

VX_PTX(Channels, texture_at_level)(const Descriptor &texture, TextureShape shape, uint32_t layer,
                                   float x, float y, float z, float level, Modifiers) {
  return lookUpAround(texture, {shape, layer, x, y, z}, __vx_texture_level_at(texture, level));
}

VX_PTX(Channels, texture_by_gradients)(const Descriptor &texture, TextureShape shape,
                                       uint32_t layer, float x, float y, float z, float acrossX,
                                       float acrossY, float acrossZ, float downX, float downY,
                                       float downZ, Modifiers) {
  const bool isCube = shape == TextureShape::Cube;
  const float major =
      __builtin_fmaxf(__builtin_fabsf(x), __builtin_fmaxf(__builtin_fabsf(y), __builtin_fabsf(z)));
  const float scale = isCube ? 0.5F / major : 1;
  const int level = __vx_texture_level_for(texture, Floats{acrossX, acrossY, acrossZ, 0} * scale,
                                           Floats{downX, downY, downZ, 0} * scale, isCube);
  return lookUpAround(texture, {shape, layer, x, y, z}, level);
}

VX_PTX(Channels, texture_gather)(const Descriptor &texture, float x, float y, uint32_t channel,
                                 Modifiers) {
  return __vx_texture_gather(texture, x, y, channel);
}

VX_PTX(void *, surface_address)(const Descriptor &surface, int x, int y, int z, int size,
                                uint32_t clamps, Modifiers) {
  return __vx_surface_address(surface, x, y, z, size, clamps != 0);
}
