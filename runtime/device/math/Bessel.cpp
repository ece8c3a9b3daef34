// The Bessel functions J, Y and I (Abramowitz and Stegun, chapter 9).
//
// Orders 0 and 1 come from the power series for small arguments, summed in double-double so that
// they stay accurate beside their zeros, and from Hankel's expansion for large ones. Higher orders
// come from the recurrence.

#include "runtime/device/math/DoubleDouble.h"

using namespace vx::device;

namespace {

/// From here Hankel's expansion, which diverges in the end, first gets below a double's precision.
constexpr double kHankelFrom = 22;
constexpr int kHankelTerms = 24;

constexpr DoubleDouble kEulerGamma = {0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58};

struct Series {
  DoubleDouble plain = 0;    ///< J or I, over (x / 2)^order.
  DoubleDouble weighted = 0; ///< The same with term k times H(k) + H(k + order), for harmonic H.
};

/// `sign` is -1 for J and Y, and 1 for I.
[[gnu::noinline]] Series powerSeries(int order, double x, double sign) {
  const DoubleDouble ratio = exactProduct(sign * x / 2, x / 2);
  DoubleDouble term = 1;
  DoubleDouble weight = order;
  Series sums;
  for (int k = 1; abs(term.high) > 0x1p-110; ++k) {
    sums = {sums.plain + term, sums.weighted + term * weight};
    const double divisor = k * (k + order);
    term = term * ratio / divisor;
    weight = weight + DoubleDouble(2 * k + order) / divisor;
  }
  return sums;
}

/// The sums of the even and of the odd terms of Hankel's expansion, without its leading 1.
struct Hankel {
  double even = 0;
  double odd = 0;
};

/// `sign` is -1 for J and Y, whose two sums alternate, and 1 for I.
Hankel hankel(int order, double x, double sign) {
  const auto factor = [&](int k) {
    return (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k) / x;
  };
  Hankel sums;
  double term = 1;
  for (int k = 1; k < kHankelTerms; k += 2) {
    term *= factor(k);
    sums.odd += term;
    term *= sign * factor(k + 1);
    sums.even += term;
  }
  return sums;
}

enum Kind { kFirst, kSecond };

/// J or Y of order 0 or 1, for large finite x.
double oscillation(Kind kind, int order, double x) {
  double sine;
  double cosine;
  __nv_sincos(x, &sine, &cosine);
  // sqrt(2) times the cosine and sine of x - pi / 4. Each order, and Y, lags a quarter turn more.
  double inPhase = cosine + sine;
  double quadrature = sine - cosine;
  for (int lag = 0; lag < order + kind; ++lag) {
    const double before = inPhase;
    inPhase = quadrature;
    quadrature = -before;
  }
  const Hankel sums = hankel(order, x, -1);
  return (inPhase + (sums.even * inPhase - sums.odd * quadrature)) / (sqrt(kPi) * sqrt(x));
}

/// For order 0 or 1, and x that is not negative.
[[gnu::noinline]] double lowOrder(Kind kind, int order, double x) {
  if (!isFinite(x))
    return 1 / x;
  if (x >= kHankelFrom)
    return oscillation(kind, order, x);

  const Series sums = powerSeries(order, x, -1);
  const double power = order == 0 ? 1 : x / 2;
  if (kind == kFirst)
    return (sums.plain * power).high;

  constexpr double kPoleAlone = 0x1p-60;
  if (x == 0 || (order == 1 && x < kPoleAlone))
    return -2 / kPi / x;
  const DoubleDouble logarithm = preciseLog(x) - DoubleDouble(kLn2, kLn2Tail) + kEulerGamma;
  const DoubleDouble pole = order == 0 ? 0 : DoubleDouble(2) / x;
  return (((2 * logarithm * sums.plain - sums.weighted) * power - pole) /
          DoubleDouble(kPi, kPiTail))
      .high;
}

/// The recurrence upwards, which is stable for Y, and for J while the order is below x.
double climb(Kind kind, int32_t order, double x) {
  if (order <= 1)
    return lowOrder(kind, order, x);
  double below = lowOrder(kind, 0, x);
  double value = lowOrder(kind, 1, x);
  for (int32_t k = 1; k < order && isFinite(value); ++k) {
    const double above = fma(2.0 * k / x, value, -below);
    below = value;
    value = above;
  }
  return value;
}

/// Above x, each J(k) / J(k - 1) is a continued fraction, evaluated downwards from far enough up.
double besselJOfSize(int32_t order, double x) {
  if (order <= 1 || !(x < order))
    return climb(kFirst, order, x);
  const auto known = static_cast<int32_t>(x);
  double value = climb(kFirst, known, x);
  double ratio = 0;
  for (int64_t k = int64_t{order} + 20 + static_cast<int64_t>(8 * sqrt(x)); k > known && value != 0;
       --k) {
    ratio = x / fma(-x, ratio, 2.0 * k);
    value = k <= order ? value * ratio : value;
  }
  return value;
}

VX_INLINE double withParity(int32_t order, double x, double value) {
  return order % 2 != 0 && __builtin_signbit(x) ? -value : value;
}

/// CUDA, unlike POSIX, has no negative orders.
VX_INLINE double besselJ(int32_t order, double x) {
  return order < 0 ? kNan<double> : withParity(order, x, besselJOfSize(order, abs(x)));
}

VX_INLINE double besselY(int32_t order, double x) {
  return order < 0 || x < 0 ? kNan<double> : climb(kSecond, order, abs(x));
}

double besselI(int order, double x) {
  constexpr double kOverflowsFrom = 720;
  const double size = abs(x);
  if (size < kHankelFrom)
    return powerSeries(order, size, 1).plain.high * (order == 0 ? 1 : x / 2);
  if (!(size < kOverflowsFrom))
    return withParity(order, x, size * kInfinity<double>);

  // The result stays finite a little longer than exp(x) does.
  const Hankel sums = hankel(order, size, 1);
  const double root = __nv_exp(size / 2);
  const DoubleDouble scaled =
      exactSum(1, sums.even - sums.odd) / sqrt(DoubleDouble(kPi, kPiTail) * (2 * size));
  return withParity(order, x, (scaled * root).high * root);
}

} // namespace

#define VX_BESSEL(T, f)                                                                            \
  T __nv_j0##f(T x) { return lowOrder(kFirst, 0, abs(x)); }                                        \
  T __nv_j1##f(T x) { return withParity(1, x, lowOrder(kFirst, 1, abs(x))); }                      \
  T __nv_jn##f(int32_t order, T x) { return besselJ(order, x); }                                   \
  T __nv_y0##f(T x) { return besselY(0, x); }                                                      \
  T __nv_y1##f(T x) { return besselY(1, x); }                                                      \
  T __nv_yn##f(int32_t order, T x) { return besselY(order, x); }                                   \
  T __nv_cyl_bessel_i0##f(T x) { return besselI(0, x); }                                           \
  T __nv_cyl_bessel_i1##f(T x) { return besselI(1, x); }

extern "C" {
VX_BESSEL(float, f)
VX_BESSEL(double, )
}
