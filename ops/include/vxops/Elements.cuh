// Reading and writing elements whose dtype is known only at run time. A kernel is compiled for the
// type that it computes in, of which there are four, and not for each dtype:
//
//   float     float16, bfloat16, float32        int64_t   bool and the integers
//   double    float64, or any other float       Complex   complex64, complex128
//
// The test of the dtype is the same in all lanes, and costs a few instructions.
#pragma once

#include "vxops/Complex.cuh"
#include "vxops/Tensor.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace vx::ops {

/// Calls `action` with a zero of the type in which a dtype of kFloats is computed.
template <class Action> void withFloatType(DType dtype, Action action) {
  if (dtype == DType::Float64)
    action(0.0);
  else
    action(0.0F);
}

/// The same for kFloats and kComplexes.
template <class Action> void withFloatOrComplexType(DType dtype, Action action) {
  if (kComplexes.contains(dtype))
    action(Complex(0));
  else
    withFloatType(dtype, action);
}

/// The same for any dtype.
template <class Action> void withComputeType(DType dtype, Action action) {
  if ((kFloats | kComplexes).contains(dtype))
    withFloatOrComplexType(dtype, action);
  else
    action(int64_t{0});
}

/// The same, but with double for every float, which keeps a long sum accurate.
template <class Action> void withWideType(DType dtype, Action action) {
  if (kComplexes.contains(dtype))
    action(Complex(0));
  else if (kFloats.contains(dtype))
    action(0.0);
  else
    action(int64_t{0});
}

template <class T> T valueOf(const Scalar &number) {
  if constexpr (std::is_same_v<T, Complex>)
    return {number.real, number.imaginary};
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(number.integer);
  else
    return static_cast<T>(number.real);
}

/// A tensor's memory, for a kernel. Any type can also be read from bool or int8, and written to
/// bool.
struct Elements {
  void *data;
  DType dtype;

  Elements(const Tensor &tensor) : data(tensor.data), dtype(tensor.dtype) {}
  __device__ bool isPresent() const { return dtype != DType::None; }

  /// With a constant for the dtype, no access tests it. None leaves it as it is.
  __device__ Elements knowing(DType known) const {
    Elements result = *this;
    result.dtype = known == DType::None ? dtype : known;
    return result;
  }

  template <class T> __device__ T load(int64_t offset) const {
    if constexpr (std::is_same_v<T, Complex>) {
      if (dtype == DType::Complex64)
        return {at<float>(2 * offset), at<float>(2 * offset + 1)};
      if (dtype == DType::Complex128)
        return at<Complex>(offset);
    } else if constexpr (std::is_same_v<T, double>) {
      return dtype == DType::Float64 ? at<double>(offset) : load<float>(offset);
    } else if constexpr (std::is_same_v<T, float>) {
      if (__builtin_expect(dtype == DType::Float32, true))
        return at<float>(offset);
      if (dtype == DType::Float16)
        return __half2float(at<__half>(offset));
      if (dtype == DType::BFloat16)
        return __bfloat162float(at<__nv_bfloat16>(offset));
    } else {
      if (dtype == DType::Int64)
        return at<int64_t>(offset);
      if (dtype == DType::Int32)
        return at<int32_t>(offset);
      if (dtype == DType::Int16)
        return at<int16_t>(offset);
      if (dtype == DType::UInt8)
        return at<uint8_t>(offset);
    }
    // A view of other data as bool may hold any byte.
    const int8_t byte = at<int8_t>(offset);
    return dtype == DType::Bool ? byte != 0 : byte;
  }

  __device__ void store(int64_t offset, float value) const {
    if (__builtin_expect(dtype == DType::Float32, true))
      at<float>(offset) = value;
    else if (dtype == DType::Float16)
      at<__half>(offset) = __float2half(value);
    else if (dtype == DType::BFloat16)
      at<__nv_bfloat16>(offset) = __float2bfloat16(value);
    else
      at<bool>(offset) = value != 0;
  }

  __device__ void store(int64_t offset, double value) const {
    if (dtype == DType::Float64)
      at<double>(offset) = value;
    else if (dtype == DType::Bool)
      at<bool>(offset) = value != 0;
    else
      store(offset, static_cast<float>(value));
  }

  __device__ void store(int64_t offset, int64_t value) const {
    if (dtype == DType::Int64)
      at<int64_t>(offset) = value;
    else if (dtype == DType::Int32)
      at<int32_t>(offset) = value;
    else if (dtype == DType::Int16)
      at<int16_t>(offset) = value;
    else
      at<uint8_t>(offset) = dtype == DType::Bool ? value != 0 : value;
  }

  __device__ void store(int64_t offset, Complex value) const {
    if (dtype == DType::Complex64) {
      at<float>(2 * offset) = value.real;
      at<float>(2 * offset + 1) = value.imaginary;
    } else if (dtype == DType::Complex128) {
      at<Complex>(offset) = value;
    } else {
      at<bool>(offset) = value != 0;
    }
  }

  template <class Stored> __device__ Stored &at(int64_t offset) const {
    return static_cast<Stored *>(data)[offset];
  }
};

/// An Operand, for a kernel that computes in T.
template <class T> struct Source {
  Elements elements;
  T number;

  Source(const Operand &operand) : elements(operand.tensor), number(valueOf<T>(operand.number)) {}
  /// The number stands in if the tensor is absent.
  Source(const Tensor &tensor, T number = 0) : elements(tensor), number(number) {}

  __device__ T operator[](int64_t offset) const {
    return elements.isPresent() ? elements.load<T>(offset) : number;
  }
};

template <class Part> struct Pair {
  Part first, second;
};

/// Calls `action` with a value of a type that has the dtype's size and alignment, for kernels that
/// only move bits.
template <class Action> void withBitsType(DType dtype, Action action) {
  if (dtype == DType::Complex128)
    return action(Pair<uint64_t>{});
  if (dtype == DType::Complex64)
    return action(Pair<uint32_t>{});
  switch (sizeOf(dtype)) {
  case 1:
    return action(uint8_t{});
  case 2:
    return action(uint16_t{});
  case 4:
    return action(uint32_t{});
  default:
    return action(uint64_t{});
  }
}

} // namespace vx::ops
