// A lane has one window, so a warp writes rows. Whether an element is padding, and where it lies,
// is worked out once for several channels.

#include "Unfold.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Windows.cuh>

namespace vx::ops {
namespace {

constexpr uint32_t kPlanesPerWarp = 16;

template <class Bits>
__global__ void unfold(const __grid_constant__ Windows windows, PlaneShares shares,
                       const Bits *images, Planes planes, Bits *out) {
  shares.withShare([&](uint32_t number, Steps own) {
    const Point window = windows.counts[number];
    const int64_t outStride = windows.window.count() * windows.counts.count();
#pragma unroll 1
    for (int64_t within = 0; within < windows.window.count(); ++within) {
      const Point place = windows.placeOf(window, windows.window[within]);
      const int32_t offset = planes.offsetOf(place);
      const auto copy = [&](auto valueIn) {
        Bits *target = out + own.first * outStride + within * windows.counts.count() + number;
#pragma unroll 1
        for (const uint32_t plane : own) {
          *target = valueIn(plane);
          target += outStride;
        }
      };
      if (windows.image.contains(place))
        copy([&](uint32_t plane) { return (images + planes.startOf(plane))[offset]; });
      else
        copy([](uint32_t) { return Bits{}; });
    }
  });
}

int rankOf(const Unfold &op) { return op.images.rank() - kLeadingAxes; }

Windows windowsOf(const Unfold &op) {
  const int rank = rankOf(op);
  return {op, op.images, pointOf(op.windows.shape, kLeadingAxes, rank, 1),
          pointOf(op.windows.shape, kLeadingAxes + rank, rank, 1)};
}

PlaneShares sharesOf(const Unfold &op) { return {op.images, windowsOf(op).counts, kPlanesPerWarp}; }

void check(Unfold &op) {
  const int rank = requireImages("images", op.images);
  requireSameDType("windows", op.windows.dtype, "images", op.images.dtype);
  requireSamePlanes("windows", op.windows, 2 * rank, op.images);
  if (!op.windows.isContiguous())
    refuse("windows", "must be contiguous", Code::Unsupported);
  windowsOf(op);
}

Tiling tile(const Unfold &op) { return sharesOf(op).tiling(); }

void launchWindows(const Unfold &op, const Launch &launch) {
  withBitsType(op.images.dtype, [&]<class Bits>(Bits) {
    launch(unfold<Bits>, windowsOf(op), sharesOf(op), op.images.as<Bits>(),
           {"images", op.images, rankOf(op)}, op.windows.as<Bits>());
  });
}

} // namespace

VXOPS_DEFINE(Unfold) {
  return {.name = "unfold",
          .summary = "windows = the windows that slide over images, with zeros for padding",
          .parameters = {input("images", &Unfold::images), updated("windows", &Unfold::windows),
                         attribute("stride", &Unfold::stride),
                         attribute("padding", &Unfold::padding),
                         attribute("dilation", &Unfold::dilation)},
          .infer = check,
          .kernels = {{"windows", always, tile, launchWindows}}};
}

} // namespace vx::ops
