// What operators take: views of device memory, and numbers that can stand in for them.
#pragma once

#include "vxops/DType.h"

namespace vx::ops {

inline constexpr int kMaxRank = 8;
/// Kernels number a tensor's elements in 31 bits.
inline constexpr int64_t kMaxElements = INT32_MAX;

/// A shape, its strides, or a list of axes.
class Dims {
public:
  Dims() = default;
  template <class... Items, std::enable_if_t<(std::is_integral_v<Items> && ...), int> = 0>
  Dims(Items... list) {
    (append(static_cast<int64_t>(list)), ...);
  }

  /// An item beyond kMaxRank is lost, and an operator then refuses the list.
  void append(int64_t item) {
    if (count < kMaxRank)
      items[count++] = item;
    else
      overflowed = true;
  }
  bool hasOverflowed() const { return overflowed; }

  int size() const { return count; }
  int64_t &operator[](int index) { return items[index]; }
  int64_t operator[](int index) const { return items[index]; }
  const int64_t *begin() const { return items; }
  const int64_t *end() const { return items + count; }

  bool operator==(const Dims &other) const;
  bool operator!=(const Dims &other) const { return !(*this == other); }

private:
  int64_t items[kMaxRank] = {};
  int count = 0;
  bool overflowed = false;
};

/// A view of memory that the device can reach. It owns nothing.
struct Tensor {
  void *data = nullptr; ///< The address of element (0, ..., 0).
  DType dtype = DType::None;
  Dims shape;
  Dims strides; ///< In elements. They may be negative, and 0 in a tensor that is only read.

  /// No tensor, as for an optional argument that is left out.
  Tensor() = default;
  Tensor(const void *data, DType dtype, const Dims &shape, const Dims &strides)
      : data(const_cast<void *>(data)), dtype(dtype), shape(shape), strides(strides) {}
  /// A contiguous tensor, whose last index varies fastest.
  Tensor(const void *data, DType dtype, const Dims &shape);
  /// The description of a contiguous tensor that has no memory yet.
  Tensor(DType dtype, const Dims &shape) : Tensor(nullptr, dtype, shape) {}

  template <class T> Tensor(const T *data, const Dims &shape) : Tensor(data, dtypeOf<T>(), shape) {}
  template <class T>
  Tensor(const T *data, const Dims &shape, const Dims &strides)
      : Tensor(data, dtypeOf<T>(), shape, strides) {}

  bool isPresent() const { return dtype != DType::None; }
  int rank() const { return shape.size(); }
  int64_t elements() const;
  bool isContiguous() const;
  template <class T> T *as() const { return static_cast<T *>(data); }

  /// The same elements with two axes swapped; a negative one counts from the end. An axis that the
  /// tensor lacks leaves it without strides, which operators refuse.
  Tensor transposed(int axis, int otherAxis) const;
  /// The same elements, repeated as NumPy does to fill a shape that they broadcast to.
  Tensor broadcastTo(const Dims &fullShape) const;

private:
  template <class T> static constexpr DType dtypeOf() {
    static_assert(kDTypeOf<T> != DType::None, "this type has no dtype; pass one after the pointer");
    return kDTypeOf<T>;
  }
};

/// A number on the host, held exactly.
struct Scalar {
  DType dtype = DType::None; ///< Int64, Float64 or Complex128, or None for no number.
  int64_t integer = 0;
  double real = 0; ///< Set for an integer too.
  double imaginary = 0;

  Scalar() = default;
  Scalar(double real, double imaginary)
      : dtype(DType::Complex128), real(real), imaginary(imaginary) {}
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Scalar(T value) : dtype(DType::Int64), integer(value), real(static_cast<double>(value)) {}
  template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
  Scalar(T value) : dtype(DType::Float64), real(value) {}
};

/// A tensor, or a number that stands for a tensor full of it.
struct Operand {
  Tensor tensor;
  Scalar number;

  Operand() = default;
  Operand(const Tensor &tensor) : tensor(tensor) {}
  Operand(const Scalar &number) : number(number) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Operand(T value) : number(value) {}

  bool isTensor() const { return tensor.isPresent(); }
  bool isPresent() const { return isTensor() || number.dtype != DType::None; }
};

} // namespace vx::ops
