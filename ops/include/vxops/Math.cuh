// Scalar functions that several operators share: activations, their slopes, and comparisons.
#pragma once

namespace vx::ops {

template <class T> __device__ T sigmoid(T x) { return 1 / (1 + exp(-x)); }

template <class T> __device__ T siluSlope(T x) {
  const T gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

/// The standard normal distribution's share below x.
template <class T> __device__ T normalCdf(T x) { return T(0.5) * (1 + erf(x * T(M_SQRT1_2))); }

template <class T> __device__ T geluSlope(T x) {
  return normalCdf(x) + x * T(0.5 * M_2_SQRTPI * M_SQRT1_2) * exp(T(-0.5) * x * x);
}

/// GELU's approximation is x * (1 + tanh(kGeluScale * (x + kGeluCubic * x^3))) / 2.
inline constexpr double kGeluScale = M_2_SQRTPI * M_SQRT1_2;
inline constexpr double kGeluCubic = 0.044715;

template <class T> __device__ T geluTanhTerm(T x) {
  return tanh(T(kGeluScale) * (x + T(kGeluCubic) * x * x * x));
}

template <class T> __device__ T geluTanhSlope(T x) {
  const T term = geluTanhTerm(x);
  const T innerSlope = T(kGeluScale) * (1 + T(3 * kGeluCubic) * x * x);
  return T(0.5) * (1 + term + x * (1 - term * term) * innerSlope);
}

/// These two give NaN if either argument is NaN.
template <class T> __device__ T larger(T a, T b) { return a > b || a != a ? a : b; }
template <class T> __device__ T smaller(T a, T b) { return a < b || a != a ? a : b; }

} // namespace vx::ops
