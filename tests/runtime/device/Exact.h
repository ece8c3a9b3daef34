// Real numbers of 160 bits, from MPFR, as the reference for the maths functions.
#pragma once

#include <cmath>
#include <limits>
#include <mpfr.h>

class Exact {
public:
  Exact(double value = 0) {
    mpfr_init2(number, 160);
    mpfr_set_d(number, value, MPFR_RNDN);
  }
  Exact(const Exact &other) : Exact() { *this = other; }
  Exact &operator=(const Exact &other) {
    mpfr_set(number, other.number, MPFR_RNDN);
    return *this;
  }
  ~Exact() { mpfr_clear(number); }

  /// Calls one of MPFR's functions.
  template <class Function, class... Arguments>
  static Exact of(Function function, const Arguments &...arguments) {
    Exact result;
    function(result.number, unwrap(arguments)..., MPFR_RNDN);
    return result;
  }

  template <class T> T rounded() const {
    return sizeof(T) == 4 ? mpfr_get_flt(number, MPFR_RNDN) : mpfr_get_d(number, MPFR_RNDN);
  }

  friend Exact operator+(const Exact &a, const Exact &b) { return of(mpfr_add, a, b); }
  friend Exact operator-(const Exact &a, const Exact &b) { return of(mpfr_sub, a, b); }
  friend Exact operator*(const Exact &a, const Exact &b) { return of(mpfr_mul, a, b); }
  friend Exact operator/(const Exact &a, const Exact &b) { return of(mpfr_div, a, b); }

private:
  static mpfr_srcptr unwrap(const Exact &argument) { return argument.number; }
  template <class T> static T unwrap(T argument) { return argument; }

  mpfr_t number;
};

/// How far a result is from the exact one, in units in the last place of the exact one.
template <class T> double ulpsFrom(T result, const Exact &exact) {
  using Limits = std::numeric_limits<T>;
  const T nearest = exact.rounded<T>();
  if (!std::isfinite(nearest) || !std::isfinite(result))
    return result == nearest || (std::isnan(result) && std::isnan(nearest)) ? 0 : INFINITY;
  const int exponent = std::ilogb(std::fmax(std::fabs(nearest), Limits::min()));
  return std::fabs(((result - exact) / std::ldexp(double{Limits::epsilon()}, exponent))
                       .template rounded<double>());
}
