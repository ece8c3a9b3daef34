// The inverse trigonometric functions in double. Each is the angle of some point.

#include "runtime/device/math/Coefficients.h"
#include "runtime/device/math/DoubleDouble.h"

using namespace vx::device;

namespace {

/// The angle of the point (across, up), or of its mirror image on the left. Neither is negative.
VX_INLINE double angleOf(DoubleDouble up, DoubleDouble across, bool isLeft) {
  constexpr double kSlopeOfHalfAnEighth = 0.4142;
  const bool isSteep = up.high > across.high;
  const DoubleDouble rise = isSteep ? across : up;
  const DoubleDouble run = isSteep ? up : across;
  DoubleDouble slope = rise / run;
  if (run.high == 0 || isInfinite(run.high))
    slope = isInfinite(rise.high) ? 1 : rise.high * 0;

  // Measured from the nearest eighth of a turn.
  const bool isDiagonal = slope.high > kSlopeOfHalfAnEighth;
  const auto [t, tail] = isDiagonal ? (slope - 1) / (slope + 1) : slope;
  const double square = t * t;
  const DoubleDouble rest =
      orderedSum(t, fma(t * square, horner(kArctangentTail, square), fma(-square, tail, tail)));

  double eighths = isDiagonal ? 1 : 0;
  eighths = isSteep ? 2 - eighths : eighths;
  eighths = isLeft ? 4 - eighths : eighths;
  return (DoubleDouble(kPi / 4, kPiTail / 4) * eighths + (isSteep == isLeft ? rest : -rest)).high;
}

/// sqrt(1 - x^2)
VX_INLINE DoubleDouble otherLeg(double x) { return abs(x) == 1 ? 0 : sqrt(1 - exactProduct(x, x)); }

} // namespace

extern "C" {

double __nv_acos(double x) { return angleOf(otherLeg(x), abs(x), x < 0); }
double __nv_asin(double x) { return copySign(angleOf(abs(x), otherLeg(x), false), x); }
double __nv_atan(double x) { return copySign(angleOf(abs(x), 1, false), x); }

double __nv_atan2(double y, double x) {
  return copySign(angleOf(abs(y), abs(x), __builtin_signbit(x)), y);
}
}
