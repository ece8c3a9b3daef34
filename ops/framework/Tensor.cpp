// Dtypes, and the arithmetic of shapes and strides.

#include "vxops/Tensor.h"

#include <algorithm>
#include <iterator>

namespace vx::ops {
namespace {

struct DTypeRow {
  const char *name;
  size_t size;
};

constexpr DTypeRow kDTypes[] = {
    {"none", 0},    {"bool", 1},      {"uint8", 1},       {"int8", 1},     {"int16", 2},
    {"int32", 4},   {"int64", 8},     {"float16", 2},     {"bfloat16", 2}, {"float32", 4},
    {"float64", 8}, {"complex64", 8}, {"complex128", 16},
};

const DTypeRow &rowOf(DType dtype) {
  const auto index = static_cast<size_t>(dtype);
  return kDTypes[index < std::size(kDTypes) ? index : 0];
}

/// Stops at INT64_MAX, which is past every limit.
int64_t saturatingProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

} // namespace

const char *nameOf(DType dtype) { return rowOf(dtype).name; }
size_t sizeOf(DType dtype) { return rowOf(dtype).size; }

bool Dims::operator==(const Dims &other) const {
  return std::equal(begin(), end(), other.begin(), other.end());
}

Tensor::Tensor(const void *data, DType dtype, const Dims &shape)
    : Tensor(data, dtype, shape, shape) {
  int64_t stride = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride = saturatingProduct(stride, std::max<int64_t>(shape[axis], 1));
  }
}

int64_t Tensor::elements() const {
  int64_t count = 1;
  for (const int64_t size : shape)
    count = saturatingProduct(count, size);
  return count;
}

bool Tensor::isContiguous() const {
  const Tensor contiguous(dtype, shape);
  for (int axis = 0; axis < rank(); ++axis)
    if (shape[axis] > 1 && strides[axis] != contiguous.strides[axis])
      return false;
  return true;
}

Tensor Tensor::transposed(int axis, int otherAxis) const {
  for (int *each : {&axis, &otherAxis}) {
    if (*each < -rank() || *each >= rank())
      return {data, dtype, shape, {}};
    *each += *each < 0 ? rank() : 0;
  }
  Tensor result = *this;
  std::swap(result.shape[axis], result.shape[otherAxis]);
  std::swap(result.strides[axis], result.strides[otherAxis]);
  return result;
}

Tensor Tensor::broadcastTo(const Dims &fullShape) const {
  Tensor result(data, dtype, fullShape, {});
  for (int axis = rank() - fullShape.size(); axis < rank(); ++axis)
    result.strides.append(axis >= 0 && shape[axis] != 1 ? strides[axis] : 0);
  return result;
}

} // namespace vx::ops
