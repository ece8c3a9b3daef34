// Operands at which floating-point functions tend to go wrong.
#pragma once

#include "Digest.h"

#include <cmath>
#include <limits>

template <class T> struct Limits {
  static constexpr T kTiny = std::numeric_limits<T>::denorm_min();
  static constexpr T kSmall = std::numeric_limits<T>::min();
  static constexpr T kHuge = std::numeric_limits<T>::max();
  static constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
};

template <class T> __host__ __device__ T floatOperand(const Digest &digest, int index) {
  using L = Limits<T>;
  const T edges[32] = {0,
                       -0.0,
                       1,
                       -1,
                       0.5,
                       -0.5,
                       1.5,
                       -2.5,
                       2,
                       3,
                       -3,
                       T(0.1),
                       T(-0.7),
                       T(1e10),
                       INFINITY,
                       -INFINITY,
                       NAN,
                       L::kTiny,
                       -3 * L::kTiny,
                       L::kSmall,
                       -L::kSmall / 3,
                       L::kHuge,
                       -L::kHuge,
                       1 + L::kEpsilon,
                       T(0.5) - L::kEpsilon / 4,
                       1 / L::kEpsilon - T(0.5),
                       1 / L::kEpsilon + 1,
                       0x1p31,
                       -0x1p31,
                       0x1p32,
                       0x1p63,
                       -0x1p64};
  const uint64_t bits = digest.random(index);
  // All bit patterns for some threads, and for the others numbers of like size.
  T anything;
  memcpy(&anything, &bits, sizeof anything);
  const T moderate = T(int64_t(bits)) / T(uint64_t{1} << (44 + bits % 20));
  return digest.operand(index, edges, digest.random(9) % 4 == 0 ? anything : moderate);
}
