// The three kinds of reduction, as vxops/Reduction.cuh takes them. Offset 0 is in x, and 1 in y.
#pragma once

#include "Reduce.h"

#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

#include <limits>

namespace vx::ops {

/// Sums and products. `any` and `all` count the elements that are not zero.
template <class T> struct Accumulation {
  using State = T;
  using Function = Reduce::Function;

  Function function;
  Elements x, y;
  uint32_t length;

  __device__ T identity() const { return function == Function::Prod; }
  __device__ T combine(T a, T b) const { return function == Function::Prod ? a * b : a + b; }

  __device__ T term(const Offsets<2> &offsets, uint32_t) const {
    const T value = x.load<T>(offsets[0]);
    if (function == Function::Any || function == Function::All)
      return value != 0;
    return function == Function::Norm1 ? magnitude(value) : value;
  }

  __device__ void finish(const Offsets<2> &offsets, T total) const {
    if (function == Function::All)
      total = total == length;
    if (!std::is_integral_v<T> && function == Function::Mean)
      total = total / T(length);
    y.store(offsets[1], total);
  }
};

/// The largest or smallest element, or its position.
template <class T> struct Extreme {
  using Key = decltype(magnitude(T()));
  static constexpr int64_t kNowhere = INT64_MAX;

  struct State {
    Key key;
    int64_t position;
  };

  Elements x, y;
  bool wantsLargest, wantsPosition, usesMagnitude;

  __device__ State identity() const { return {0, kNowhere}; }

  __device__ State term(const Offsets<2> &offsets, uint32_t position) const {
    const T value = x.load<T>(offsets[0]);
    if (!usesMagnitude)
      return {realPart(value), position};
    const Key size = magnitude(value);
    const Key neverChosen = wantsLargest ? -1 : std::numeric_limits<Key>::infinity();
    return {size == size ? size : neverChosen, position};
  }

  __device__ State combine(State a, State b) const {
    const bool swaps = b.position < a.position;
    const State earlier = swaps ? b : a;
    const State later = swaps ? a : b;
    const bool isBeyond = wantsLargest ? later.key > earlier.key : later.key < earlier.key;
    const bool isFirstNan = later.key != later.key && earlier.key == earlier.key;
    return later.position != kNowhere && (isBeyond || isFirstNan) ? later : earlier;
  }

  __device__ void finish(const Offsets<2> &offsets, State state) const {
    if (wantsPosition)
      y.at<int64_t>(offsets[1]) = state.position;
    else
      y.store(offsets[1], state.key);
  }
};

/// Blue's method: the squares of huge and of tiny numbers are summed apart, scaled into range.
struct Norm2 {
  static constexpr double kHuge = 0x1p486;
  static constexpr double kTiny = 0x1p-511;
  static constexpr double kScale = 0x1p600;

  struct State {
    double huge, usual, tiny;
  };

  Elements x, y;
  bool prefersNan; ///< To an infinity.

  __device__ State identity() const { return {}; }
  __device__ State combine(State a, State b) const {
    return {a.huge + b.huge, a.usual + b.usual, a.tiny + b.tiny};
  }

  __device__ State term(const Offsets<2> &offsets, uint32_t) const {
    const double value = fabs(x.load<double>(offsets[0]));
    const bool isHuge = value > kHuge;
    const bool isTiny = value < kTiny;
    const double inRange = value * (isHuge ? 1 / kScale : isTiny ? kScale : 1);
    const double square = inRange * inRange;
    return {isHuge ? square : 0, isHuge || isTiny ? 0 : square, isTiny ? square : 0};
  }

  __device__ void finish(const Offsets<2> &offsets, State sums) const {
    const double rest = hypot(sqrt(sums.usual), sqrt(sums.tiny) / kScale);
    const double whole = hypot(sqrt(sums.huge) * kScale, rest);
    y.store(offsets[1], prefersNan && isnan(sums.usual) ? sums.usual : whole);
  }
};

} // namespace vx::ops
