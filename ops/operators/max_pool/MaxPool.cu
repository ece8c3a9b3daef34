#include "MaxPool.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Windows.cuh>

namespace vx::ops {
namespace {

constexpr int32_t kNowhere = -1;

struct Problem {
  Windows windows;
  PlaneShares shares;
  Elements images, maxima;
  int64_t *indices;
  Planes imagePlanes, maximumPlanes, indexPlanes;
};

template <class T> __global__ void maxPool(const __grid_constant__ Problem problem) {
  const Windows &windows = problem.windows;
  problem.shares.withShare([&](uint32_t number, Steps own) {
    const Point window = windows.counts[number];
    const int64_t start = problem.imagePlanes.startOf(own.first);
    T largest = -INFINITY;
    int32_t winner = kNowhere;
#pragma unroll 1
    for (int64_t within = 0; within < windows.window.count(); ++within) {
      const Point place = windows.placeOf(window, windows.window[within]);
      if (!windows.image.contains(place))
        continue;
      const T value = problem.images.load<T>(start + problem.imagePlanes.offsetOf(place));
      const bool wins = (value > largest) | (value != value) | (winner == kNowhere);
      largest = wins ? value : largest;
      winner = wins ? windows.image.numberOf(place) : winner;
    }

    const auto offsetIn = [&](const Planes &planes) {
      return planes.startOf(own.first) + planes.offsetOf(window);
    };
    problem.maxima.store(offsetIn(problem.maximumPlanes), largest);
    // A dilated window may hold nothing but padding.
    if (problem.indices)
      problem.indices[offsetIn(problem.indexPlanes)] = winner == kNowhere ? 0 : winner;
  });
}

Problem problemOf(const MaxPool &op) {
  const int rank = op.images.rank() - kLeadingAxes;
  const Windows windows(op, op.images, requirePerAxis("size", op.size, rank, 1),
                        pointOf(op.maxima.shape, kLeadingAxes, rank, 1));
  return {.windows = windows,
          .shares = {op.images, windows.counts, 1},
          .images = op.images,
          .maxima = op.maxima,
          .indices = op.indices.isPresent() ? op.indices.as<int64_t>() : nullptr,
          .imagePlanes = {"images", op.images, rank},
          .maximumPlanes = {"maxima", op.maxima, rank},
          .indexPlanes = {"indices", op.indices.isPresent() ? op.indices : op.maxima, rank}};
}

void check(MaxPool &op) {
  requireDType("images", op.images.dtype, kFloats);
  const int rank = requireImages("images", op.images);
  requireSameDType("maxima", op.maxima.dtype, "images", op.images.dtype);
  requireSamePlanes("maxima", op.maxima, rank, op.images);
  if (op.indices.isPresent()) {
    requireDType("indices", op.indices.dtype, DType::Int64);
    requireShape("indices", op.indices, op.maxima.shape);
  }
  if (op.size.size() == 0)
    refuse("size", "is missing");
  const auto [first, middle, last] = requirePerAxis("size", op.size, rank, 1).along;
  if (Tensor(DType::Bool, {first, middle, last}).elements() > kMaxElements)
    refuse("size", "is " + toString(op.size) + ", which is too large", Code::Unsupported);
}

Tiling tile(const MaxPool &op) { return problemOf(op).shares.tiling(); }

void launchWindows(const MaxPool &op, const Launch &launch) {
  withFloatType(op.images.dtype, [&]<class T>(T) { launch(maxPool<T>, problemOf(op)); });
}

} // namespace

VXOPS_DEFINE(MaxPool) {
  using Op = MaxPool;
  return {.name = "max_pool",
          .summary = "maxima = the largest element of each window that slides over images",
          .parameters = {input("images", &Op::images), updated("maxima", &Op::maxima),
                         updated("indices", &Op::indices).optional(), attribute("size", &Op::size),
                         attribute("stride", &Op::stride), attribute("padding", &Op::padding),
                         attribute("dilation", &Op::dilation)},
          .infer = check,
          .kernels = {{"windows", always, tile, launchWindows}}};
}

} // namespace vx::ops
