// What the headers' texture functions and PTX's instructions call. vxcc/device_textures.h declares
// the same for programs.
#pragma once

#include "runtime/device/texture/Descriptor.h"

namespace vx::texture {

using Channels = uint32_t __attribute__((ext_vector_type(4)));
using Floats = float __attribute__((ext_vector_type(4)));

extern "C" {
Channels __vx_texture_fetch(const Descriptor &texture, int index);
Channels __vx_texture_2d(const Descriptor &texture, float x, float y, uint32_t layer);
Channels __vx_texture_3d(const Descriptor &texture, float x, float y, float z);
Channels __vx_texture_cube(const Descriptor &texture, float x, float y, float z, uint32_t layer);
Channels __vx_texture_gather(const Descriptor &texture, float x, float y, uint32_t channel);
void *__vx_surface_address(const Descriptor &surface, int x, int y, int z, int size, bool clamps);

int __vx_texture_level_at(const Descriptor &texture, float level);
int __vx_texture_level_for(const Descriptor &texture, Floats across, Floats down, bool isCube);
const Descriptor *__vx_texture_level(const Descriptor &texture, int level, bool isUpper);
Channels __vx_texture_blend(Channels lower, Channels upper, int level);
}

} // namespace vx::texture
