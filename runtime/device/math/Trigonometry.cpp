// Sine, cosine and tangent in double. An angle is reduced to a whole number of quarter turns and a
// rest of at most an eighth of a turn, where Taylor's series converge quickly.

#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Polynomial.h"
#include "runtime/device/math/Turns.h"

using namespace vx::device;

namespace {

/// (x - sin(x)) / x^3 and (cos(x) - 1 + x^2 / 2) / x^4, as polynomials in -x^2.
constexpr InverseFactorials<8> kSineTail(3, 2);
constexpr InverseFactorials<8> kCosineTail(4, 2);

template <class T> struct SineAndCosine {
  T sine;
  T cosine;
};

struct Angle {
  DoubleDouble rest;
  uint64_t quarterTurns; ///< Only the two lowest bits matter.
};

[[gnu::noinline]] Angle fromHugeRadians(double x) {
  if (!isFinite(x))
    return {kNan<double>, 0};
  const Turns turns = fractionOfTurn(x);
  // In quarter turns and with a sign, cut into pieces that a double holds.
  const Turns rest = turns << 2;
  constexpr uint64_t kPiece = uint64_t{1} << 42;
  const double top = static_cast<double>(static_cast<int64_t>(rest >> 64) >> 20) * 0x1p-44;
  const double middle = static_cast<double>(static_cast<uint64_t>(rest >> 42) % kPiece) * 0x1p-86;
  const double bottom = static_cast<double>(static_cast<uint64_t>(rest) % kPiece) * 0x1p-128;
  return {(exactSum(top, middle) + bottom) * DoubleDouble(kPi / 2, kPiTail / 2),
          static_cast<uint64_t>((turns + (Turns{1} << 125)) >> 126)};
}

VX_INLINE Angle fromRadians(double x) {
  if (abs(x) >= kHugeAngle) [[unlikely]]
    return fromHugeRadians(x);
  constexpr double kPiSecondTail = -0x1.f1976b7ed8fbcp-109;
  const double shifted = fma(x, 2 / kPi, kRounder);
  const double halfTurns = (shifted - kRounder) / 2;
  // The first product cancels so much of x that the difference is exact.
  const DoubleDouble rest = fma(halfTurns, -kPi, x) - exactProduct(halfTurns, kPiTail);
  return {{rest.high, fma(halfTurns, -kPiSecondTail, rest.low)}, bitCast<uint64_t>(shifted)};
}

VX_INLINE Angle fromHalfTurns(double x) {
  const double withinTurn = x - 2 * roundToWhole<Rounding::Nearest>(x / 2);
  const double shifted = fma(withinTurn, 2.0, kRounder);
  return {DoubleDouble(kPi, kPiTail) * (withinTurn - (shifted - kRounder) / 2),
          bitCast<uint64_t>(shifted)};
}

VX_INLINE SineAndCosine<DoubleDouble> ofRest(DoubleDouble rest) {
  const auto [x, tail] = rest;
  const DoubleDouble square = exactProduct(x, x);
  const double z = square.high;
  const DoubleDouble roughCosine = orderedSum(1, -z / 2);
  const double cosineTail =
      fma(z * z, horner(kCosineTail.values, -z), roughCosine.low - fma(x, tail, square.low / 2));
  return {orderedSum(x, fma(-x * z, horner(kSineTail.values, -z), tail * roughCosine.high)),
          orderedSum(roughCosine.high, cosineTail)};
}

/// The sine of an angle, from the sine and cosine of its rest.
VX_INLINE double turned(double sine, double cosine, uint64_t quarterTurns) {
  const auto bits = bitCast<uint64_t>(quarterTurns % 2 == 0 ? sine : cosine);
  return bitCast<double>(bits ^ quarterTurns / 2 << 63);
}

VX_INLINE SineAndCosine<double> of(Angle angle) {
  const auto [sine, cosine] = ofRest(angle.rest);
  return {turned(sine.high, cosine.high, angle.quarterTurns),
          turned(sine.high, cosine.high, angle.quarterTurns + 1)};
}

VX_INLINE SineAndCosine<double> ofRadians(double x) {
  const auto [sine, cosine] = of(fromRadians(x));
  return {keepingZero(x, sine), cosine};
}

/// IEEE 754 gives a zero sine the sign of x, and a zero cosine none.
VX_INLINE SineAndCosine<double> ofHalfTurns(double x) {
  const auto [sine, cosine] = of(fromHalfTurns(x));
  return {sine == 0 ? copySign(0.0, x) : sine, cosine + 0.0};
}

} // namespace

#define VX_SINE_AND_COSINE(T, suffix, evaluate)                                                    \
  T __nv_sin##suffix(T x) { return evaluate(x).sine; }                                             \
  T __nv_cos##suffix(T x) { return evaluate(x).cosine; }                                           \
  void __nv_sincos##suffix(T x, T *sine, T *cosine) {                                              \
    const SineAndCosine<double> both = evaluate(x);                                                \
    *sine = both.sine;                                                                             \
    *cosine = both.cosine;                                                                         \
  }

extern "C" {

VX_SINE_AND_COSINE(double, , ofRadians)
VX_SINE_AND_COSINE(double, pi, ofHalfTurns)
VX_SINE_AND_COSINE(float, pif, ofHalfTurns)

double __nv_tan(double x) {
  const Angle angle = fromRadians(x);
  const auto [sine, cosine] = ofRest(angle.rest);
  const bool isOdd = angle.quarterTurns % 2 != 0;
  return keepingZero(x, ((isOdd ? -cosine : sine) / (isOdd ? sine : cosine)).high);
}
}
