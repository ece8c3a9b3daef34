// Transforms of a few numbers in one thread's registers.
#pragma once

#include "Steps.cuh"

namespace vx::ops::fft {

/// Unlike Complex, it keeps float32 in float32.
template <class T> struct Number {
  T real, imaginary;

  __device__ Number operator+(Number b) const { return {real + b.real, imaginary + b.imaginary}; }
  __device__ Number operator-(Number b) const { return {real - b.real, imaginary - b.imaginary}; }
  __device__ Number operator*(T factor) const { return {real * factor, imaginary * factor}; }
  __device__ Number operator*(Number b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  __device__ Number timesI() const { return {-imaginary, real}; }
};

/// The forward transform of a power of two up to 8, by halves.
template <int kRadix, class T> __device__ __forceinline__ void transformByHalves(Number<T> *x) {
  if constexpr (kRadix > 1) {
    constexpr int kHalf = kRadix / 2;
    Number<T> even[kHalf], odd[kHalf];
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      even[k] = x[2 * k];
      odd[k] = x[2 * k + 1];
    }
    transformByHalves<kHalf>(even);
    transformByHalves<kHalf>(odd);
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      const int eighths = k * 8 / kRadix;
      Number<T> turned = odd[k];
      if (eighths & 1)
        turned = (turned - turned.timesI()) * T(M_SQRT1_2);
      x[k] = eighths & 2 ? even[k] - turned.timesI() : even[k] + turned;
      x[k + kHalf] = eighths & 2 ? even[k] + turned.timesI() : even[k] - turned;
    }
  }
}

/// The forward transform of an odd length, whose results k and -k share their products. roots[k] is
/// exp(-2 pi i k / radix). It calls store(k, result), and spoils x.
template <class T, class Store>
__device__ __forceinline__ void transformOdd(Number<T> *x, int radix, const Number<T> *roots,
                                             Store store) {
  Number<T> total = x[0];
  for (int j = 1; j <= radix / 2; ++j) {
    const Number<T> difference = x[j] - x[radix - j];
    x[j] = x[j] + x[radix - j];
    x[radix - j] = difference;
    total = total + x[j];
  }
  store(0, total);
  for (int k = 1; k <= radix / 2; ++k) {
    Number<T> cosines = x[0], sines = {};
    for (int j = 1, turn = k; j <= radix / 2; ++j) {
      cosines = cosines + x[j] * roots[turn].real;
      sines = sines + x[radix - j] * roots[turn].imaginary;
      turn += turn + k < radix ? k : k - radix;
    }
    store(k, cosines + sines.timesI());
    store(radix - k, cosines - sines.timesI());
  }
}

} // namespace vx::ops::fft
