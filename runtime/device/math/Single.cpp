// The single-precision functions that kernels spend their time in.
//
// Vortex has no special-function unit, but a double costs it no more instructions than a float. So
// each function is a short polynomial in double, rounded once. That is almost always the correctly
// rounded result, needs no care for subnormal floats, and leaves hardly a branch to diverge on.
// Nothing cheaper is worth having, so the fast intrinsics are the same code.

#include "runtime/device/math/Coefficients.h"
#include "runtime/device/math/Turns.h"

using namespace vx::device;

namespace {

constexpr double kLog2Of10 = 0x1.a934f0979a371p+1;

/// Bounds an argument to where an exponential is beyond float, but well within double.
constexpr float kBeyondFloat = 256;

/// 2^t as scale * 2^fraction.
struct PowerOfTwo {
  double scale;
  double fraction;
};

/// t is x * factor, with a factor from 1 to 3.9.
template <class T> VX_INLINE PowerOfTwo splitPower(T x, double factor) {
  constexpr double kBiasedRounder = kRounder + kExponentBias;
  const double within = bounded<T>(x, kBeyondFloat);
  const double shifted = fma(within, factor, kBiasedRounder);
  return {unlessNan(x, bitCast<double>(bitCast<uint64_t>(shifted) << kFractionBits)),
          fma(within, factor, -(shifted - kBiasedRounder))};
}

template <class T> VX_INLINE double twoTo(T x, double factor = 1) {
  const auto [scale, fraction] = splitPower(x, factor);
  return fma(scale * fraction, horner(kExp2, fraction), scale);
}

/// With no 1 to hide behind, the polynomial needs one more term.
template <class T> VX_INLINE double twoToMinusOne(T x, double factor = 1) {
  const auto [scale, fraction] = splitPower(x, factor);
  return fma(scale * fraction, horner(kExp2Minus1, fraction), scale - 1);
}

template <size_t kTerms> VX_INLINE double binaryLog(double x, const double (&series)[kTerms]) {
  if (!isPositiveAndFinite(x)) [[unlikely]]
    return logOutOfRange(x);
  const uint64_t biased = bitCast<uint64_t>(x * (2 * kSqrtHalf)) >> kFractionBits;
  const auto nearestPower = bitCast<double>(biased << kFractionBits);
  const double s = (x - nearestPower) / (x + nearestPower);
  const int32_t exponent = biased - kExponentBias;
  return fma(s, horner(series, s * s), static_cast<double>(exponent));
}

/// An angle of halfTurns * pi + rest. Only the lowest bit of halfTurns matters.
struct Angle {
  double rest;
  uint64_t halfTurns;
};

VX_INLINE double sine(Angle angle) {
  const double result = angle.rest * horner(kSine, angle.rest * angle.rest);
  return bitCast<double>(bitCast<uint64_t>(result) ^ angle.halfTurns << 63);
}

/// The cosine is the sine a quarter of a turn later.
enum Phase { kSinePhase, kCosinePhase };

VX_INLINE Angle reduceModest(double x, Phase phase) {
  const double shifted = (phase == kCosinePhase ? fma(x, 1 / kPi, 0.5) : x * (1 / kPi)) + kRounder;
  const double multiple = shifted - kRounder - 0.5 * int{phase};
  return {fma(multiple, -kPiTail, fma(multiple, -kPi, x)), bitCast<uint64_t>(shifted)};
}

[[gnu::noinline]] Angle reduceHuge(float x, Phase phase) {
  if (!isFinite(x))
    return {kNan<double>, 0};
  const uint64_t turns = static_cast<uint64_t>(fractionOfTurn(x) >> 64) + (uint64_t{phase} << 62);
  return {static_cast<int64_t>(turns << 1) * (kPi * 0x1p-64), (turns + (uint64_t{1} << 62)) >> 63};
}

VX_INLINE double sine(float x, Phase phase) {
  return sine(abs(x) >= float{kHugeAngle} ? reduceHuge(x, phase) : reduceModest(x, phase));
}

/// The angle of the point (x, y), with C's rules for zeros and infinities.
VX_INLINE double angleOf(double y, double x) {
  const double across = abs(x);
  const double up = abs(y);
  const bool steep = up > across;
  double ratio = (steep ? across : up) / (steep ? up : across);
  if (across == up)
    ratio = up == 0 ? 0 : 1;
  double angle = ratio * horner(kArctangent, ratio * ratio);
  angle = steep ? kPi / 2 - angle : angle;
  return copySign(__builtin_signbit(x) ? kPi - angle : angle, y);
}

VX_INLINE double otherLeg(double x) { return sqrt(fma(-x, x, 1.0)); }

[[gnu::noinline]] float power(float x, float y) {
  const double exponent = binaryLog(abs(x), kLog2ForPowers) * y;
  const float magnitude = twoTo(exponent);
  if (x > 0 && isFinite(exponent)) [[likely]]
    return magnitude;

  if (y == 0 || x == 1 || (x == -1 && isInfinite(y)))
    return 1;
  if (!isWhole(y))
    return x < 0 && isFinite(x) ? kNan<float> : magnitude;
  return isWhole(y / 2) ? magnitude : copySign(magnitude, x);
}

} // namespace

extern "C" {

float __nv_exp2f(float x) { return twoTo(x); }
float __nv_expf(float x) { return twoTo(x, kLog2E); }
float __nv_exp10f(float x) { return twoTo(x, kLog2Of10); }
float __nv_expm1f(float x) { return copySign<float>(twoToMinusOne(x, kLog2E), x); }

float __nv_log2f(float x) { return binaryLog(x, kLog2); }
float __nv_logf(float x) { return binaryLog(x, kLog2) * kLn2; }
float __nv_log10f(float x) { return binaryLog(x, kLog2) * (1 / kLog2Of10); }
float __nv_log1pf(float x) {
  return abs(x) < 0x1p-25F ? x : static_cast<float>(binaryLog(1.0 + x, kLog2) * kLn2);
}

/// Squares are common enough to deserve a test, which folds when the exponent is a constant.
float __nv_powf(float x, float y) { return y == 2 ? x * x : power(x, y); }

float __nv_powif(float x, int32_t n) {
  double result = 1;
  double factor = x;
  for (uint32_t bits = n < 0 ? -static_cast<uint32_t>(n) : n; bits != 0;
       bits /= 2, factor *= factor)
    result = bits % 2 != 0 ? result * factor : result;
  return n < 0 ? 1 / result : result;
}

float __nv_sinf(float x) { return sine(x, kSinePhase); }
float __nv_cosf(float x) { return sine(x, kCosinePhase); }
float __nv_tanf(float x) { return sine(x, kSinePhase) / sine(x, kCosinePhase); }
void __nv_sincosf(float x, float *sine, float *cosine) {
  *sine = __nv_sinf(x);
  *cosine = __nv_cosf(x);
}

float __nv_atan2f(float y, float x) { return angleOf(y, x); }
float __nv_atanf(float x) { return angleOf(x, 1); }
float __nv_asinf(float x) { return angleOf(x, otherLeg(x)); }
float __nv_acosf(float x) { return angleOf(otherLeg(x), x); }

float __nv_sinhf(float x) {
  const double e = twoToMinusOne(abs(x), kLog2E);
  return copySign<float>((e + e / (e + 1)) / 2, x);
}

float __nv_coshf(float x) {
  const double e = twoTo(abs(x), kLog2E);
  return (e + 1 / e) / 2;
}

float __nv_tanhf(float x) {
  const double e = twoToMinusOne(abs(x), 2 * kLog2E);
  return copySign<float>(e / (e + 2), x);
}

float __nv_erff(float x) {
  constexpr float kRoundsToOne = 4;
  const double size = abs(x) > kRoundsToOne ? kRoundsToOne : abs(x);
  return copySign<float>(twoToMinusOne(size * horner(kLog2Erfc, size)), x);
}

float __nv_fast_expf(float x) { return __nv_expf(x); }
float __nv_fast_exp10f(float x) { return __nv_exp10f(x); }
float __nv_fast_logf(float x) { return __nv_logf(x); }
float __nv_fast_log2f(float x) { return __nv_log2f(x); }
float __nv_fast_log10f(float x) { return __nv_log10f(x); }
/// CUDA defines this by the formula, so a negative base gives NaN.
float __nv_fast_powf(float x, float y) { return twoTo(binaryLog(x, kLog2ForPowers) * y); }
float __nv_fast_sinf(float x) { return __nv_sinf(x); }
float __nv_fast_cosf(float x) { return __nv_cosf(x); }
float __nv_fast_tanf(float x) { return __nv_tanf(x); }
void __nv_fast_sincosf(float x, float *sine, float *cosine) { __nv_sincosf(x, sine, cosine); }

float VX_NVVM(ex2_approx_f32)(float x) { return __nv_exp2f(x); }
float VX_NVVM(ex2_approx_ftz_f32)(float x) { return flush(__nv_exp2f(x)); }
float VX_NVVM(lg2_approx_f)(float x) { return __nv_log2f(x); }
float VX_NVVM(lg2_approx_ftz_f)(float x) { return __nv_log2f(flush(x)); }
float VX_NVVM(sin_approx_f)(float x) { return __nv_sinf(x); }
float VX_NVVM(sin_approx_ftz_f)(float x) { return __nv_sinf(flush(x)); }
float VX_NVVM(cos_approx_f)(float x) { return __nv_cosf(x); }
float VX_NVVM(cos_approx_ftz_f)(float x) { return __nv_cosf(x); }
}
