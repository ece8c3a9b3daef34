// Square roots of sums of squares, and their reciprocals, without overflow on the way.

#include "runtime/device/math/DoubleDouble.h"

using namespace vx::device;

namespace {

enum Form { kLength, kReciprocal };

/// As in C's hypot, an infinity wins over a NaN.
template <Form kForm> VX_INLINE float norm(int count, const float *values) {
  double sum = 0;
  bool infinite = false;
  for (int i = 0; i < count; ++i) {
    sum = fma<double>(values[i], values[i], sum);
    infinite |= isInfinite(values[i]);
  }
  const double length = infinite ? kInfinity<double> : sqrt(sum);
  return kForm == kLength ? length : 1 / length;
}

template <Form kForm> VX_INLINE double norm(int count, const double *values) {
  double largest = 0;
  double total = 0;
  for (int i = 0; i < count; ++i) {
    largest = maxNumber(largest, abs(values[i]));
    total += abs(values[i]);
  }
  if (largest == 0 || isInfinite(largest)) {
    const double length = largest == 0 ? total : largest;
    return kForm == kLength ? length : 1 / length;
  }

  const int exponent = clamp(__nv_ilogb(largest), -1000, 1000);
  const double shrink = powerOfTwo(-exponent);
  DoubleDouble sum = 0;
  for (int i = 0; i < count; ++i)
    sum = sum + exactProduct(values[i] * shrink, values[i] * shrink);
  return kForm == kLength ? sqrt(sum).high * powerOfTwo(exponent) : (1 / sqrt(sum)).high * shrink;
}

template <Form kForm, class T, class... Rest> VX_INLINE T normOf(T first, Rest... rest) {
  const T values[] = {first, rest...};
  return norm<kForm>(1 + sizeof...(rest), values);
}

} // namespace

#define VX_NORMS(T, f, r, form)                                                                    \
  T __nv_##r##hypot##f(T x, T y) { return normOf<form>(x, y); }                                    \
  T __nv_##r##norm3d##f(T x, T y, T z) { return normOf<form>(x, y, z); }                           \
  T __nv_##r##norm4d##f(T x, T y, T z, T w) { return normOf<form>(x, y, z, w); }                   \
  T __nv_##r##norm##f(int count, const T *values) { return norm<form>(count, values); }

extern "C" {

VX_NORMS(float, f, , kLength)
VX_NORMS(float, f, r, kReciprocal)
VX_NORMS(double, , , kLength)
VX_NORMS(double, , r, kReciprocal)

float __nv_rsqrtf(float x) { return 1 / sqrt(x); }
float __nv_frsqrt_rn(float x) { return 1 / sqrt<double>(x); }
double __nv_rsqrt(double x) { return 1 / sqrt(x); }
}
