// The type in which kernels compute with both complex dtypes.
#pragma once

#include "vxops/DType.h"

namespace vx::ops {

struct Complex {
  double real;
  double imaginary;

  Complex() = default;
  __host__ __device__ Complex(double real, double imaginary = 0)
      : real(real), imaginary(imaginary) {}
};

template <> inline constexpr DType kDTypeOf<Complex> = DType::Complex128;

__device__ inline bool operator==(Complex a, Complex b) {
  return a.real == b.real && a.imaginary == b.imaginary;
}
__device__ inline bool operator!=(Complex a, Complex b) { return !(a == b); }
__device__ inline Complex operator-(Complex a) { return {-a.real, -a.imaginary}; }
__device__ inline Complex operator+(Complex a, Complex b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}
__device__ inline Complex operator-(Complex a, Complex b) { return a + -b; }
__device__ inline Complex operator*(Complex a, Complex b) {
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

/// Smith's method, which does not square the divisor.
__device__ inline Complex operator/(Complex a, Complex b) {
  if (fabs(b.real) < fabs(b.imaginary)) {
    a = {a.imaginary, -a.real};
    b = {b.imaginary, -b.real};
  }
  const double ratio = b.real == 0 ? 0 : b.imaginary / b.real;
  const double scale = b.real + b.imaginary * ratio;
  return {(a.real + a.imaginary * ratio) / scale, (a.imaginary - a.real * ratio) / scale};
}

template <class T> __device__ T realPart(T value) { return value; }
__device__ inline double realPart(Complex value) { return value.real; }

/// BLAS's measure of size: |real part| + |imaginary part|.
__device__ inline double magnitude(double value) { return fabs(value); }
__device__ inline int64_t magnitude(int64_t value) { return value < 0 ? -value : value; }
__device__ inline double magnitude(Complex value) {
  return fabs(value.real) + fabs(value.imaginary);
}

/// The conjugate if it is wanted. A real number is its own.
template <class T> __device__ T conjugateIf(bool, T value) { return value; }
__device__ inline Complex conjugateIf(bool isWanted, Complex value) {
  return {value.real, isWanted ? -value.imaginary : value.imaginary};
}

/// factor * value, where a real factor does not turn a complex infinity into NaN.
template <class T> __device__ T scaled(T factor, T value) { return factor * value; }
__device__ inline Complex scaled(Complex factor, Complex value) {
  if (factor.imaginary == 0)
    return {factor.real * value.real, factor.real * value.imaginary};
  return factor * value;
}

/// alpha * x + beta * y as BLAS has it: a weight of zero drops its term, NaN or not.
template <class T> __device__ T weightedSum(T alpha, T x, T beta, T y) {
  if (alpha == 0)
    return beta == 0 ? 0 : scaled(beta, y);
  return beta == 0 ? scaled(alpha, x) : scaled(alpha, x) + scaled(beta, y);
}

} // namespace vx::ops
