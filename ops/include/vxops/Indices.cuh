// What the operators that take a tensor of indices along an axis have in common.
#pragma once

#include "vxops/Checks.h"

namespace vx::ops {

/// `index` must be int64, and no larger than `indexed` along its other axes. Returns the axis.
inline int requireIndex(const Tensor &index, const char *name, const Tensor &indexed,
                        int64_t axis) {
  requireDType("index", index.dtype, DType::Int64);
  requireRank(name, indexed, 1, kMaxRank);
  requireRank("index", index, indexed.rank(), indexed.rank());
  const int chosen = requireAxis("axis", axis, indexed.rank());
  for (int other = 0; other < index.rank(); ++other)
    if (other != chosen && index.shape[other] > indexed.shape[other])
      refuse("index", "has shape " + toString(index.shape) + ", which does not fit in '" + name +
                          "' with " + toString(indexed.shape));
  return chosen;
}

/// The axis that is indexed, for a kernel.
struct IndexedAxis {
  int64_t size;
  int64_t stride;

  IndexedAxis(const Tensor &tensor, int axis)
      : size(tensor.shape[axis]), stride(tensor.strides[axis]) {}

  /// An index out of range stops the kernel as a failed assert does.
  __device__ int64_t offsetOf(int64_t index) const {
    if (index < 0 || index >= size)
      __assert_fail("'index' is within the axis", __FILE_NAME__, __LINE__, "an indexing operator");
    return index * stride;
  }
};

/// The tensor as seen from each element of `index`, at position 0 of the axis.
inline Tensor alignedWith(const Tensor &index, Tensor indexed, int axis) {
  indexed.shape = index.shape;
  indexed.strides[axis] = 0;
  return indexed;
}

} // namespace vx::ops
