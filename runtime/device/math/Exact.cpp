// The maths functions whose results are exact or correctly rounded.

#include "runtime/device/math/Math.h"

using namespace vx::device;

namespace {

/// Halfway cases go away from zero. Adding a full half would carry the number just below it to 1.
template <class T> VX_INLINE T round(T x) {
  constexpr T kAlmostHalf = sizeof(T) == 4 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2;
  return roundToWhole<Rounding::TowardZero>(x + copySign(kAlmostHalf, x));
}

VX_INLINE float scale(float x, int32_t exponent) {
  return x * powerOfTwo(clamp(exponent, -300, 300));
}

/// The small step goes first, so a subnormal result is rounded only once.
VX_INLINE double scale(double x, int32_t exponent) {
  constexpr int32_t kStep = 1000;
  exponent = clamp(exponent, -3 * kStep, 3 * kStep);
  const int32_t last = clamp(exponent, -kStep, kStep);
  const int32_t middle = clamp(exponent - last, -kStep, kStep);
  return x * powerOfTwo(exponent - last - middle) * powerOfTwo(middle) * powerOfTwo(last);
}

/// `x` is finite and not zero.
VX_INLINE int32_t exponentOf(double x) {
  const int32_t lift = abs(x) < kSmallestNormal ? 64 : 0;
  return (bitCast<uint64_t>(abs(x) * powerOfTwo(lift)) >> kFractionBits) - kExponentBias - lift;
}

VX_INLINE bool isOrdinary(double x) { return x != 0 && isFinite(x); }

VX_INLINE int32_t integerLogb(double x) {
  if (isOrdinary(x))
    return exponentOf(x);
  return isInfinite(x) ? INT32_MAX : INT32_MIN;
}

template <class T> VX_INLINE T logb(T x) {
  if (isOrdinary(x))
    return exponentOf(x);
  return x == 0 ? -kInfinity<T> : abs(x);
}

template <class T> VX_INLINE T frexp(T x, int32_t *exponent) {
  *exponent = isOrdinary(x) ? exponentOf(x) + 1 : 0;
  return scale(x, -*exponent);
}

template <class T> VX_INLINE T modf(T x, T *whole) {
  *whole = roundToWhole<Rounding::TowardZero>(x);
  return copySign(isInfinite(x) ? 0 : x - *whole, x);
}

template <class Bits, class T> VX_INLINE T nextAfter(T x, T toward) {
  if (isNan(x) || isNan(toward))
    return x + toward;
  if (x == toward)
    return toward;
  if (x == 0)
    return copySign(bitCast<T>(Bits{1}), toward);
  const bool grows = (x < toward) == (x > 0);
  return bitCast<T>(grows ? bitCast<Bits>(x) + 1 : bitCast<Bits>(x) - 1);
}

struct Division {
  double remainder;
  uint32_t quotient; ///< Its low bits.
};

/// Long division of |x| by |y|, with a digit of about 30 bits at each step.
[[gnu::noinline]] Division divideMagnitudes(double x, double y) {
  constexpr int32_t kDigitBits = 30;
  if (!isFinite(x) || !(abs(y) > 0))
    return {kNan<double>, 0};
  Division result = {abs(x), 0};
  while (result.remainder >= abs(y)) {
    const int32_t shift = max(exponentOf(result.remainder) - exponentOf(y) - kDigitBits, 0);
    const double divisor = scale(abs(y), shift);
    auto digit = toInteger<uint32_t, Rounding::TowardZero>(result.remainder / divisor);
    result.remainder = fma(-static_cast<double>(digit), divisor, result.remainder);
    if (result.remainder < 0) { // The division rounded up to a whole number.
      result.remainder += divisor;
      --digit;
    }
    result.quotient += shift < 32 ? digit << shift : 0;
  }
  return result;
}

double remquo(double x, double y, int32_t *quotient) {
  auto [remainder, count] = divideMagnitudes(x, y);
  const double fromNext = abs(y) - remainder;
  if (fromNext < remainder || (fromNext == remainder && count % 2 != 0)) {
    remainder = -fromNext;
    ++count;
  }
  const int32_t lowBits = count % 8;
  *quotient = __builtin_signbit(x) != __builtin_signbit(y) ? -lowBits : lowBits;
  return __builtin_signbit(x) ? -remainder : remainder;
}

} // namespace

#define VX_EXACT(T, Bits, f, toLong)                                                               \
  int64_t toLong(T);                                                                               \
  T __nv_fabs##f(T x) { return abs(x); }                                                           \
  T __nv_copysign##f(T x, T sign) { return copySign(x, sign); }                                    \
  T __nv_fmin##f(T x, T y) { return minNumber(x, y); }                                             \
  T __nv_fmax##f(T x, T y) { return maxNumber(x, y); }                                             \
  T __nv_fdim##f(T x, T y) { return x <= y ? 0 : x - y; }                                          \
  T __nv_fma##f(T x, T y, T z) { return fma(x, y, z); }                                            \
  T __nv_sqrt##f(T x) { return sqrt(x); }                                                          \
  T __nv_floor##f(T x) { return roundToWhole<Rounding::Down>(x); }                                 \
  T __nv_ceil##f(T x) { return roundToWhole<Rounding::Up>(x); }                                    \
  T __nv_trunc##f(T x) { return roundToWhole<Rounding::TowardZero>(x); }                           \
  T __nv_rint##f(T x) { return roundToWhole<Rounding::Nearest>(x); }                               \
  T __nv_nearbyint##f(T x) { return roundToWhole<Rounding::Nearest>(x); }                          \
  T __nv_round##f(T x) { return round(x); }                                                        \
  int64_t __nv_llrint##f(T x) { return toLong(x); }                                                \
  int64_t __nv_llround##f(T x) { return toLong(round(x)); }                                        \
  T __nv_ldexp##f(T x, int32_t exponent) { return scale(x, exponent); }                            \
  T __nv_scalbn##f(T x, int32_t exponent) { return scale(x, exponent); }                           \
  T __nv_frexp##f(T x, int32_t *exponent) { return frexp(x, exponent); }                           \
  T __nv_logb##f(T x) { return logb(x); }                                                          \
  int32_t __nv_ilogb##f(T x) { return integerLogb(x); }                                            \
  T __nv_modf##f(T x, T *whole) { return modf(x, whole); }                                         \
  T __nv_nextafter##f(T x, T toward) { return nextAfter<Bits>(x, toward); }                        \
  T __nv_nan##f(const char *) { return kNan<T>; }                                                  \
  T __nv_fmod##f(T x, T y) { return copySign<T>(divideMagnitudes(x, y).remainder, x); }            \
  T __nv_remquo##f(T x, T y, int32_t *quotient) { return remquo(x, y, quotient); }                 \
  T __nv_remainder##f(T x, T y) {                                                                  \
    int32_t quotient;                                                                              \
    return remquo(x, y, &quotient);                                                                \
  }

extern "C" {

VX_EXACT(float, uint32_t, f, __nv_float2ll_rn)
VX_EXACT(double, uint64_t, , __nv_double2ll_rn)

int __nv_finitef(float x) { return isFinite(x); }
int __nv_isfinited(double x) { return isFinite(x); }
int __nv_isinff(float x) { return isInfinite(x); }
int __nv_isinfd(double x) { return isInfinite(x); }
int __nv_isnanf(float x) { return isNan(x); }
int __nv_isnand(double x) { return isNan(x); }
int __nv_signbitf(float x) { return __builtin_signbit(x); }
int __nv_signbitd(double x) { return __builtin_signbit(x); }
}
