// Evaluates the polynomials of Coefficients.h.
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
