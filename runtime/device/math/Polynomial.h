// Polynomials: Taylor series, and the fits of Coefficients.h.
#pragma once

#include "runtime/device/Float.h"

namespace vx::device {

template <size_t kTerms> VX_INLINE double horner(const double (&coefficients)[kTerms], double x) {
  double sum = coefficients[0];
#pragma unroll
  for (size_t i = 1; i < kTerms; ++i)
    sum = fma(sum, x, coefficients[i]);
  return sum;
}

/// The coefficients 1 / first!, 1 / (first + step)! ... of a Taylor series, the last one first.
template <size_t kTerms> struct InverseFactorials {
  double values[kTerms];

  consteval InverseFactorials(int first, int step) {
    for (size_t i = 0; i < kTerms; ++i) {
      double factorial = 1;
      for (size_t n = first + i * step; n > 1; --n)
        factorial *= n;
      values[kTerms - 1 - i] = 1 / factorial;
    }
  }
};

/// A polynomial in x - centre, for x from the end of the piece before to `end`.
struct Piece {
  double end;
  double centre;
  double coefficients[20];
};

template <size_t kPieces> VX_INLINE double piecewise(const Piece (&pieces)[kPieces], double x) {
  const Piece *piece = pieces;
#pragma unroll
  for (size_t i = 0; i + 1 < kPieces; ++i)
    piece += x > pieces[i].end;
  return horner(piece->coefficients, x - piece->centre);
}

} // namespace vx::device
