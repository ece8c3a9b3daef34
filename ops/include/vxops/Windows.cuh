// Windows that slide over images, as in convolution and pooling. An image tensor is
// [batch, channels, 1 to 3 axes]; kernels see three such axes, of which the first may have size 1.
//
// Along an axis, element `within` of window `number` is at
//
//   number * stride + within * dilation - padding
//
// and whatever falls outside the image is padding.
#pragma once

#include "vxops/Layout.cuh"

namespace vx::ops {

inline constexpr int kLeadingAxes = 2;
inline constexpr int kImageAxes = 3;

/// A place in an image, in a window, or among the windows.
struct Point {
  int32_t along[kImageAxes];
};

/// Numbers the points of a box in row-major order.
class Box {
public:
  explicit Box(const Point &sizes) : sizes(sizes) {
    for (int axis = 0; axis < kImageAxes; ++axis)
      divisors[axis] = Divisor(sizes.along[axis] > 0 ? sizes.along[axis] : 1);
  }

  __host__ __device__ int64_t count() const {
    return int64_t{sizes.along[0]} * sizes.along[1] * sizes.along[2];
  }

  __device__ Point operator[](uint32_t number) const {
    const int32_t last = divisors[2].takeRemainder(number);
    const int32_t middle = divisors[1].takeRemainder(number);
    return {static_cast<int32_t>(number), middle, last};
  }

  __device__ int32_t numberOf(const Point &point) const {
    return (point.along[0] * sizes.along[1] + point.along[1]) * sizes.along[2] + point.along[2];
  }

  __device__ bool contains(const Point &point) const {
    bool isInside = true;
#pragma unroll
    for (int axis = 0; axis < kImageAxes; ++axis)
      isInside &=
          static_cast<uint32_t>(point.along[axis]) < static_cast<uint32_t>(sizes.along[axis]);
    return isInside;
  }

private:
  Point sizes;
  Divisor divisors[kImageAxes];
};

/// `rank` items from `first` on, after as many of `filler` as make three.
inline Point pointOf(const Dims &dims, int first, int rank, int32_t filler) {
  Point point = {filler, filler, filler};
  for (int axis = 0; axis < rank; ++axis)
    point.along[kImageAxes - rank + axis] = static_cast<int32_t>(dims[first + axis]);
  return point;
}

/// A list with an item for each of the image's axes, or one for all. An empty one means `usual`.
inline Point requirePerAxis(const char *name, const Dims &list, int rank, int32_t usual) {
  if (list.size() > 1 && list.size() != rank)
    refuse(name, "is " + toString(list) + ", but the image has " + std::to_string(rank) + " axes");
  Dims items;
  for (int axis = 0; axis < rank; ++axis) {
    items.append(list.size() == 0 ? usual : list[list.size() == 1 ? 0 : axis]);
    if (items[axis] < usual || items[axis] > kMaxElements)
      refuse(name, "is " + toString(list) + ", but its items must be from " +
                       std::to_string(usual) + " to " + std::to_string(kMaxElements));
  }
  return pointOf(items, 0, rank, usual);
}

/// Returns the number of the image's own axes.
inline int requireImages(const char *name, const Tensor &images) {
  requireRank(name, images, kLeadingAxes + 1, kLeadingAxes + kImageAxes);
  return images.rank() - kLeadingAxes;
}

/// The tensor must have the images' batch and channels, and then `axes` more.
inline void requireSamePlanes(const char *name, const Tensor &tensor, int axes,
                              const Tensor &images) {
  requireRank(name, tensor, kLeadingAxes + axes, kLeadingAxes + axes);
  Dims shape = tensor.shape;
  for (int axis = 0; axis < kLeadingAxes; ++axis)
    shape[axis] = images.shape[axis];
  requireShape(name, tensor, shape);
}

/// Finds the elements in each channel of each image: its plane.
class Planes {
public:
  /// The three axes for offsetOf(Point) are the tensor's last `rank`.
  Planes(const char *name, const Tensor &tensor, int rank)
      : channels(tensor.shape[1] > 0 ? tensor.shape[1] : 1), batchStride(tensor.strides[0]),
        channelStride(tensor.strides[1]) {
    const Dims own = tensor.broadcastTo(tensor.shape).strides;
    int64_t span = 0;
    for (int axis = kLeadingAxes; axis < tensor.rank() && tensor.elements() > 0; ++axis)
      span += (tensor.shape[axis] - 1) * std::abs(own[axis]);
    if (span > kMaxElements)
      refuse(name, "has strides " + toString(own) + ", which spread one channel too far",
             Code::Unsupported);
    strides = pointOf(own, tensor.rank() - rank, rank, 0);
  }

  __device__ int64_t startOf(uint32_t plane) const {
    const uint32_t channel = channels.takeRemainder(plane);
    return plane * batchStride + channel * channelStride;
  }

  /// Within a plane. For a point outside, it is some number.
  __device__ int32_t offsetOf(const Point &point) const {
    uint32_t offset = 0;
#pragma unroll
    for (int axis = 0; axis < kImageAxes; ++axis)
      offset += static_cast<uint32_t>(point.along[axis]) * strides.along[axis];
    return offset;
  }

private:
  Divisor channels;
  int64_t batchStride, channelStride;
  Point strides;
};

struct Windows {
  Box image, window, counts;
  Point stride, padding, dilation;

  /// `op` has the members stride, padding and dilation, which this checks.
  template <class Op>
  Windows(const Op &op, const Tensor &images, const Point &size, const Point &numbers)
      : image(pointOf(images.shape, kLeadingAxes, images.rank() - kLeadingAxes, 1)), window(size),
        counts(numbers),
        stride(requirePerAxis("stride", op.stride, images.rank() - kLeadingAxes, 1)),
        padding(requirePerAxis("padding", op.padding, images.rank() - kLeadingAxes, 0)),
        dilation(requirePerAxis("dilation", op.dilation, images.rank() - kLeadingAxes, 1)) {
    for (int axis = 0; axis < kImageAxes; ++axis) {
      const int64_t reach = (numbers.along[axis] - int64_t{1}) * stride.along[axis] +
                            (size.along[axis] - int64_t{1}) * dilation.along[axis];
      if (reach > kMaxElements)
        refuse("stride", "and 'dilation' take the windows past " + std::to_string(kMaxElements),
               Code::Unsupported);
    }
  }

  __device__ Point placeOf(const Point &number, const Point &within) const {
    Point place;
#pragma unroll
    for (int axis = 0; axis < kImageAxes; ++axis)
      place.along[axis] = number.along[axis] * stride.along[axis] - padding.along[axis] +
                          within.along[axis] * dilation.along[axis];
    return place;
  }
};

/// Gives each lane one point of a box, in a few planes. What a lane works out about its point then
/// serves them all.
class PlaneShares {
public:
  PlaneShares(const Tensor &tensor, const Box &box, uint32_t planesPerWarp)
      : planes(tensor.shape[0] * tensor.shape[1]), points(box.count()),
        planesPerWarp(planesPerWarp), warpsPerPlane(divideRoundingUp(points, kWarpThreads)) {}

  Tiling tiling() const {
    return tileWarps(divideRoundingUp(planes, planesPerWarp) *
                     divideRoundingUp(points, kWarpThreads));
  }

  /// Calls action(number of the point, planes), if the calling lane has any.
  template <class Action> __device__ void withShare(Action action) const {
    uint32_t group = blockIdx.x;
    const uint32_t point = warpsPerPlane.takeRemainder(group) * kWarpThreads + threadIdx.x;
    const uint32_t first = group * planesPerWarp;
    if (point < points)
      action(point, Steps{first, min(first + planesPerWarp, planes), 1});
  }

private:
  uint32_t planes, points, planesPerWarp;
  Divisor warpsPerPlane;
};

} // namespace vx::ops
