// A lane has one element of the images, and looks for the windows that cover it. So no two lanes
// add to one place, and results repeat exactly.

#include "Fold.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Windows.cuh>

namespace vx::ops {
namespace {

constexpr uint32_t kPlanesPerWarp = 4;

struct Problem {
  Windows windows;
  PlaneShares shares;
  Divisor strides[kImageAxes];
  Elements source, images;
  Planes byWindow, byPlaceWithin, imagePlanes;

  /// Finds the window that has its element `within` at `place`, if there is one.
  __device__ bool findWindow(const Point &place, const Point &within, Point &number) const {
    bool exists = true;
#pragma unroll
    for (int axis = 0; axis < kImageAxes; ++axis) {
      // A distance below zero wraps, and so does one that no window reaches.
      uint32_t distance = static_cast<uint32_t>(place.along[axis]) + windows.padding.along[axis] -
                          within.along[axis] * windows.dilation.along[axis];
      exists &= distance <= kMaxElements;
      exists &= strides[axis].takeRemainder(distance) == 0;
      number.along[axis] = distance;
    }
    return exists && windows.counts.contains(number);
  }
};

template <class T> __global__ void fold(const __grid_constant__ Problem problem) {
  const Windows &windows = problem.windows;
  problem.shares.withShare([&](uint32_t element, Steps own) {
    const Point place = windows.image[element];
    // A last share with fewer planes repeats its last one.
    uint32_t planes[kPlanesPerWarp];
#pragma unroll
    for (uint32_t index = 0; index < kPlanesPerWarp; ++index)
      planes[index] = min(own.first + index, own.last - 1);

    T sums[kPlanesPerWarp] = {};
#pragma unroll 1
    for (int64_t step = 0; step < windows.window.count(); ++step) {
      const Point within = windows.window[step];
      Point number;
      if (!problem.findWindow(place, within, number))
        continue;
      const int32_t offset =
          problem.byWindow.offsetOf(number) + problem.byPlaceWithin.offsetOf(within);
#pragma unroll
      for (uint32_t index = 0; index < kPlanesPerWarp; ++index)
        sums[index] += problem.source.load<T>(problem.byWindow.startOf(planes[index]) + offset);
    }

    const int32_t offset = problem.imagePlanes.offsetOf(place);
#pragma unroll
    for (uint32_t index = 0; index < kPlanesPerWarp; ++index)
      problem.images.store(problem.imagePlanes.startOf(planes[index]) + offset, sums[index]);
  });
}

Problem problemOf(const Fold &op) {
  const int rank = op.images.rank() - kLeadingAxes;
  const Windows windows(op, op.images, pointOf(op.windows.shape, kLeadingAxes, rank, 1),
                        pointOf(op.windows.shape, kLeadingAxes + rank, rank, 1));
  const unsigned untilCounts = (1U << (kLeadingAxes + rank)) - 1;
  const Tensor oneWindow(op.windows.data, op.windows.dtype, select(op.windows.shape, untilCounts),
                         select(op.windows.strides, untilCounts));
  const auto &[first, middle, last] = windows.stride.along;
  return {.windows = windows,
          .shares = {op.images, windows.image, kPlanesPerWarp},
          .strides = {Divisor(first), Divisor(middle), Divisor(last)},
          .source = op.windows,
          .images = op.images,
          .byWindow = {"windows", op.windows, rank},
          .byPlaceWithin = {"windows", oneWindow, rank},
          .imagePlanes = {"images", op.images, rank}};
}

void check(Fold &op) {
  requireDType("windows", op.windows.dtype, kFloats);
  requireSameDType("images", op.images.dtype, "windows", op.windows.dtype);
  requireSamePlanes("windows", op.windows, 2 * requireImages("images", op.images), op.images);
  if (op.windows.elements() == 0 && op.images.elements() > 0)
    refuse("windows", "has shape " + toString(op.windows.shape) + ", which is empty");
}

Tiling tile(const Fold &op) { return problemOf(op).shares.tiling(); }

void launchElements(const Fold &op, const Launch &launch) {
  withFloatType(op.images.dtype, [&]<class T>(T) { launch(fold<T>, problemOf(op)); });
}

} // namespace

VXOPS_DEFINE(Fold) {
  return {.name = "fold",
          .summary = "images = the sum of the sliding windows, each in its place",
          .parameters = {input("windows", &Fold::windows), updated("images", &Fold::images),
                         attribute("stride", &Fold::stride), attribute("padding", &Fold::padding),
                         attribute("dilation", &Fold::dilation)},
          .infer = check,
          .kernels = {{"elements", always, tile, launchElements}}};
}

} // namespace vx::ops
