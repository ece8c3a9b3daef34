// How a kernel finds its elements in tensors with any strides. The host builds a Layout, and the
// kernel turns an element's number into an offset in each tensor.
#pragma once

#include "vxops/Tiling.h"

namespace vx::ops {

/// Divides numbers below 2^31 by a multiplication and a shift.
class Divisor {
public:
  Divisor() = default;
  explicit Divisor(uint32_t value) : value(value) {
    while ((uint64_t{1} << (shift - 31)) < value)
      ++shift;
    multiplier = ((uint64_t{1} << shift) + value - 1) / value;
  }

  /// Divides `number` in place, and returns the remainder.
  __device__ uint32_t takeRemainder(uint32_t &number) const {
    const uint32_t quotient = number * multiplier >> shift % 64;
    const uint32_t remainder = number - quotient * value;
    number = quotient;
    return remainder;
  }

private:
  uint64_t multiplier = uint64_t{1} << 31;
  uint32_t shift = 31;
  uint32_t value = 1;
};

template <int N> struct Offsets {
  int64_t values[N];

  __device__ int64_t operator[](int tensor) const { return values[tensor]; }
  __device__ Offsets operator+(Offsets other) const {
#pragma unroll
    for (int tensor = 0; tensor < N; ++tensor)
      other.values[tensor] += values[tensor];
    return other;
  }
};

/// Numbers the elements of one shape in row-major order, for N tensors that have it.
template <int N> class Layout {
public:
  Layout(Dims shape, Dims (&strides)[N]) {
    mergeAxes(shape, strides, N);
    innerAxes = shape.size() - 1;
    elements = shape[0];
    for (int axis = 0; axis <= innerAxes; ++axis) {
      Offsets<N> &step = axis == 0 ? outerStep : inner[innerAxes - axis].step;
      for (int tensor = 0; tensor < N; ++tensor)
        step.values[tensor] = strides[tensor][axis];
      if (axis > 0) {
        inner[innerAxes - axis].size = Divisor(shape[axis]);
        elements *= shape[axis];
      }
    }
  }

  __host__ __device__ uint32_t count() const { return elements; }

  /// True if consecutive elements are neighbours in the tensor's memory.
  bool isAdjacentIn(int tensor) const {
    const int64_t stride = (innerAxes ? inner[0].step : outerStep).values[tensor];
    return stride == 1 || stride == -1;
  }

  /// True if the offset of each element in the tensor is its number.
  bool isFlatIn(int tensor) const { return innerAxes == 0 && outerStep.values[tensor] == 1; }

  __device__ Offsets<N> offsetsOf(uint32_t element) const {
    Offsets<N> offsets = {};
#pragma unroll 1
    for (int axis = 0; axis < innerAxes; ++axis)
      advance(offsets, inner[axis].step, inner[axis].size.takeRemainder(element));
    advance(offsets, outerStep, element);
    return offsets;
  }

private:
  __device__ static void advance(Offsets<N> &offsets, const Offsets<N> &step, uint32_t steps) {
#pragma unroll
    for (int tensor = 0; tensor < N; ++tensor)
      offsets.values[tensor] += step[tensor] * steps;
  }

  struct Axis {
    Divisor size;
    Offsets<N> step;
  };

  uint32_t elements;
  int innerAxes;
  Offsets<N> outerStep;
  Axis inner[kMaxRank - 1] = {}; ///< The fastest first.
};

/// The layout for an element-wise kernel. The other tensors are broadcast to the first, in whose
/// memory order the elements come. An absent tensor's offsets are 0.
template <class... Tensors>
Layout<1 + sizeof...(Tensors)> layoutOf(const Tensor &first, const Tensors &...others) {
  Dims shape = first.shape;
  Dims strides[] = {first.strides, others.broadcastTo(shape).strides...};
  sortAxes(shape, strides, 1 + sizeof...(Tensors));
  return {shape, strides};
}

/// The numbers first, first + step, ... below last, for a range-based loop.
struct Steps {
  uint32_t first, last, step;

  __device__ Steps begin() const { return *this; }
  __device__ Steps end() const { return *this; }
  __device__ uint32_t operator*() const { return first; }
  __device__ void operator++() { first += step; }
  __device__ bool operator!=(const Steps &) const { return first < last; }
};

/// A shape seen as rows: `outer` finds a row, and `inner` an element within it.
template <int N> struct Rows {
  Layout<N> outer;
  Layout<N> inner;
  int flatTensors = 0; ///< So many of the first tensors are absent or have contiguous rows.

  Tiling tiling() const { return tileRows(outer.count(), inner.count(), inner.isAdjacentIn(0)); }

  /// Calls action(offsets, element) for some elements of the row at `start`. The action uses only
  /// the first kWalked offsets, which are cheap to find if those tensors' rows are contiguous.
  template <int kWalked, class Action>
  __device__ void walk(const Offsets<N> &start, Steps elements, Action action) const {
    if (flatTensors < kWalked) {
#pragma unroll 1
      for (const uint32_t element : elements)
        action(start + inner.offsetsOf(element), element);
      return;
    }
#pragma unroll 1
    for (int64_t element = elements.first; element < elements.last; element += elements.step) {
      Offsets<N> offsets = start;
#pragma unroll
      for (int tensor = 0; tensor < kWalked; ++tensor)
        offsets.values[tensor] += element;
      action(offsets, element);
    }
  }
};

/// The rows that run along the axes whose bits are set. The other tensors are broadcast to the
/// first.
template <class... Tensors>
Rows<1 + sizeof...(Tensors)> rowsOf(unsigned axes, const Tensor &first, const Tensors &...others) {
  const auto layoutAlong = [&](unsigned chosen)->Layout<1 + sizeof...(Tensors)> {
    Dims strides[] = {select(first.strides, chosen),
                      select(others.broadcastTo(first.shape).strides, chosen)...};
    return {select(first.shape, chosen), strides};
  };
  Rows<1 + sizeof...(Tensors)> rows = {layoutAlong(~axes), layoutAlong(axes)};
  for (const bool isPresent : {true, others.isPresent()...}) {
    if (isPresent && !rows.inner.isFlatIn(rows.flatTensors))
      break;
    ++rows.flatTensors;
  }
  return rows;
}

/// The calling thread's share of `count` elements. Each block has one run of them.
__device__ inline Steps threadElements(uint32_t count) {
  const uint32_t threads = gridDim.x * blockDim.x;
  const uint32_t perBlock = (count + threads - 1) / threads * blockDim.x;
  const uint32_t first = blockIdx.x * perBlock;
  return {first + threadIdx.x, min(first + perBlock, count), blockDim.x};
}

} // namespace vx::ops
