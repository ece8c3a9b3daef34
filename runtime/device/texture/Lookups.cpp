// The lookups behind tex1D, tex2D, surf2Dread and their kin (vxcc/device_textures.h).
//
// A lookup gives four channels of 32 bits, of which the caller keeps those of its type. Channels
// that the texture lacks are 0.

#include "runtime/device/texture/Lookups.h"
#include "runtime/device/Float.h"
#include "runtime/device/texture/Filter.h"

using namespace vx::texture;

namespace {

constexpr int kCubeFaces = 6;

/// A coordinate in texels. NaN counts as 0.
VX_INLINE double inTexels(const Descriptor &texture, Axis axis, float coordinate) {
  double position = coordinate;
  if (texture.hasNormalizedCoordinates) {
    // Whole periods do not matter, and would overflow.
    if (axis.mode == AddressMode::Wrap || axis.mode == AddressMode::Mirror)
      position -= 2 * roundToWhole<Rounding::Down>(position / 2);
    // The coordinate is cut to a fixed point before it is scaled.
    const int bits = 21 + (axis.size > 1 << 13) + (axis.size > 1 << 16);
    position = roundToWhole<Rounding::Down>(position * powerOfTwo(bits)) * powerOfTwo(-bits);
    position *= axis.size;
  }
  return isNan(position) ? 0 : position;
}

VX_INLINE int nearestTexel(const Descriptor &texture, Axis axis, float coordinate) {
  return resolve(axis, toInteger<int32_t, Rounding::Down>(inTexels(texture, axis, coordinate)));
}

/// The two texels around a point, and the second one's weight.
struct Span {
  int texels[2];
  int fraction;
};

/// When filtering, a clamped coordinate stops at the centre of the outermost texel.
VX_INLINE Span spanAround(const Descriptor &texture, Axis axis, float coordinate,
                          bool isFiltering = true) {
  // Texel centres are at half-integers.
  int fixed = toInteger<int32_t, Rounding::Down>(
      (inTexels(texture, axis, coordinate) - 0.5) * kWholeWeight + 0.5);
  if (isFiltering && axis.mode == AddressMode::Clamp)
    fixed = clamp(fixed, 0, (axis.size - 1) * kWholeWeight);
  const int first = fixed >> kWeightBits;
  return {{resolve(axis, first), resolve(axis, first + 1)}, fixed & (kWholeWeight - 1)};
}

VX_INLINE Quad quadAt(const Descriptor &texture, const Span &x, const Span &y, int z, int weight) {
  Quad quad;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner)
    quad.texels[corner] = texelAddress(texture, x.texels[corner % 2], y.texels[corner / 2], z);
  shareWeight(weight, x.fraction, y.fraction, quad.weights);
  return quad;
}

template <class ReadChannel>
VX_INLINE Channels collect(const Descriptor &texture, ReadChannel read) {
  Channels result = 0;
#pragma nounroll
  for (uint32_t channel = 0; channel < texture.channels; ++channel) {
    const Channels lane = {0, 1, 2, 3};
    result = lane == channel ? Channels(read(channel)) : result;
  }
  return result;
}

VX_INLINE Channels readTexel(const Descriptor &texture, uint64_t texel) {
  return collect(texture, [&](uint32_t channel) { return readChannel(texture, texel, channel); });
}

template <int kSlices>
VX_INLINE Channels filterQuads(const Descriptor &texture, const Quad (&quads)[kSlices]) {
  return collect(texture, [&](uint32_t channel) {
    return bitCast<uint32_t>(filter(texture, quads, channel));
  });
}

VX_INLINE Channels sampleSlice(const Descriptor &texture, float x, float y, int slice) {
  const auto &[across, down, deep] = texture.axes;
  if (!texture.isLinear)
    return readTexel(texture, texelAddress(texture, nearestTexel(texture, across, x),
                                           nearestTexel(texture, down, y), slice));
  const Quad quads[] = {quadAt(texture, spanAround(texture, across, x),
                               spanAround(texture, down, y), slice, kWholeWeight)};
  return filterQuads(texture, quads);
}

} // namespace

extern "C" {

Channels __vx_texture_fetch(const Descriptor &texture, int index) {
  if (index < 0 || index >= texture.axes[0].size)
    return 0;
  return readTexel(texture, texelAddress(texture, index, 0, 0));
}

/// Also for one dimension, where y is 0.
Channels __vx_texture_2d(const Descriptor &texture, float x, float y, uint32_t layer) {
  return sampleSlice(texture, x, y, min<uint32_t>(layer, texture.axes[2].size - 1));
}

Channels __vx_texture_3d(const Descriptor &texture, float x, float y, float z) {
  const auto &[across, down, deep] = texture.axes;
  if (!texture.isLinear)
    return readTexel(texture,
                     texelAddress(texture, nearestTexel(texture, across, x),
                                  nearestTexel(texture, down, y), nearestTexel(texture, deep, z)));
  const Span columns = spanAround(texture, across, x);
  const Span rows = spanAround(texture, down, y);
  const Span slices = spanAround(texture, deep, z);
  const Quad quads[] = {
      quadAt(texture, columns, rows, slices.texels[0], kWholeWeight - slices.fraction),
      quadAt(texture, columns, rows, slices.texels[1], slices.fraction)};
  return filterQuads(texture, quads);
}

Channels __vx_texture_cube(const Descriptor &texture, float x, float y, float z, uint32_t layer) {
  struct Projection {
    int face;
    float major, s, t;
  } on = {x < 0 ? 1 : 0, abs(x), x < 0 ? z : -z, -y};
  if (abs(y) >= on.major)
    on = {y < 0 ? 3 : 2, abs(y), x, y < 0 ? -z : z};
  if (abs(z) >= on.major)
    on = {z < 0 ? 5 : 4, abs(z), z < 0 ? -x : x, -y};
  const int cube = min<uint32_t>(layer, texture.axes[2].size / kCubeFaces - 1);
  const float scale = on.major > 0 ? 0.5F / on.major : 0;
  return __vx_texture_2d(texture, fma(on.s, scale, 0.5F), fma(on.t, scale, 0.5F),
                         cube * kCubeFaces + on.face);
}

/// One channel of each of the four texels that filtering would use.
Channels __vx_texture_gather(const Descriptor &texture, float x, float y, uint32_t channel) {
  if (channel >= texture.channels)
    return 0;
  const Quad quad = quadAt(texture, spanAround(texture, texture.axes[0], x, false),
                           spanAround(texture, texture.axes[1], y, false), 0, kWholeWeight);
  const auto read = [&](int corner) { return readChannel(texture, quad.texels[corner], channel); };
  return {read(2), read(3), read(1), read(0)};
}

/// The address of `size` bytes of a surface; `x` counts bytes. Null if they are outside it.
void *__vx_surface_address(const Descriptor &surface, int x, int y, int z, int size, bool clamps) {
  const int lastX = surface.axes[0].size * surface.channels * surface.channelBytes - size;
  const int insideX = clamp(x, 0, lastX);
  const int insideY = clamp(y, 0, surface.axes[1].size - 1);
  const int insideZ = clamp(z, 0, surface.axes[2].size - 1);
  if (lastX < 0 || (!clamps && (x != insideX || y != insideY || z != insideZ)))
    return nullptr;
  return reinterpret_cast<void *>(rowAddress(surface, insideY, insideZ) + insideX);
}
}
