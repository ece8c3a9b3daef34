// The cheap way through an element-wise operator's tensors, for when they have long rows in which
// each tensor either steps to the next element in memory or stays on one. That covers contiguous
// tensors, slices, and broadcasts such as a bias for each channel.
//
// The rows are cut into runs, and a warp takes one run. It finds the run's start once; after that
// its lanes touch neighbouring elements, and an address costs one addition.
#pragma once

#include "vxops/Elements.cuh"
#include "vxops/Layout.cuh"

#include <algorithm>

namespace vx::ops {

/// A warp's run. Its elements are numbered from 0.
template <int N> struct Run {
  Offsets<N> start;
  int64_t length;

  /// Calls `action` with the number of each element in the calling lane's share.
  template <class Action> __device__ void forEach(Action action) const {
    forEachFrom(forWholeWarps(action), action);
  }

  /// The same for as long as all lanes have one, which needs no mask. Returns where it stopped.
  template <class Action> __device__ int64_t forWholeWarps(Action action) const {
    const int64_t end = length & -kWarpThreads;
#pragma unroll 1
    for (int64_t first = 0; first < end; first += kWarpThreads)
      action(first + threadIdx.x);
    return end;
  }

  template <class Action> __device__ void forEachFrom(int64_t first, Action action) const {
#pragma unroll 1
    for (int64_t element = first + threadIdx.x; element < length; element += kWarpThreads)
      action(element);
  }
};

template <int N> class Runs {
public:
  /// The axes are sorted and merged, so the last one runs along the rows.
  Runs(const Dims &shape, Dims (&strides)[N])
      : rowLength(shape[shape.size() - 1]), rows(splitRows(shape, strides)),
        runLength(lengthOfRuns(rows.count(), rowLength)),
        runsPerRow(divideRoundingUp(rowLength, runLength)) {}

  /// False if the tensors must go through a Layout instead.
  bool exist() const {
    const auto isPlain = [](int64_t step) { return step == 0 || step == 1; };
    return (rowLength >= kWarpThreads || rows.count() == 1) && steps.values[0] == 1 &&
           std::ranges::all_of(steps.values, isPlain);
  }

  Tiling tiling() const { return tileWarps(rows.count() * divideRoundingUp(rowLength, runLength)); }

  /// False for a tensor that stays on one element throughout a run.
  __host__ __device__ bool moves(int tensor) const { return steps.values[tensor] != 0; }

  /// Calls `action` with the calling warp's run.
  template <class Action> __device__ void withRun(Action action) const {
    uint32_t row = blockIdx.x;
    const uint32_t first = runsPerRow.takeRemainder(row) * runLength;
    Offsets<N> start = rows.offsetsOf(row);
#pragma unroll
    for (int tensor = 0; tensor < N; ++tensor)
      start.values[tensor] += steps[tensor] * first;
    action(Run<N>{start, min(runLength, rowLength - first)});
  }

private:
  /// Takes the last axis off, and keeps its strides.
  Layout<N> splitRows(const Dims &shape, Dims (&strides)[N]) {
    const int last = shape.size() - 1;
    for (int tensor = 0; tensor < N; ++tensor) {
      steps.values[tensor] = strides[tensor][last];
      strides[tensor] = select(strides[tensor], ~(1U << last));
    }
    return {select(shape, ~(1U << last)), strides};
  }

  Offsets<N> steps;
  uint32_t rowLength;
  Layout<N> rows;
  uint32_t runLength;
  Divisor runsPerRow;
};

/// The other tensors are broadcast to the first. An absent one does not move.
template <class... Tensors>
Runs<1 + sizeof...(Tensors)> runsOf(const Tensor &first, const Tensors &...others) {
  constexpr int kCount = 1 + sizeof...(Tensors);
  Dims shape = first.shape;
  Dims strides[] = {first.strides, others.broadcastTo(shape).strides...};
  sortAxes(shape, strides, kCount);
  mergeAxes(shape, strides, kCount);
  return {shape, strides};
}

/// An operand along one run. Unless it is None, kDType is the dtype that a tensor must have.
template <class T, DType kDType = DType::None> class RunSource {
public:
  __device__ RunSource(const Source<T> &source, int64_t start, bool moves)
      : elements(source.elements.knowing(kDType)), start(start), moves(moves),
        repeated(!moves && source.elements.isPresent() ? elements.load<T>(start) : source.number) {}

  __device__ T operator[](int64_t element) const { return moves ? at(element) : repeated; }
  /// The same for an operand that is known to move, or to stay.
  template <bool kMoves> __device__ T get(int64_t element) const {
    return kMoves ? at(element) : repeated;
  }

private:
  __device__ T at(int64_t element) const { return elements.load<T>(start + element); }

  Elements elements;
  int64_t start;
  bool moves;
  T repeated;
};

} // namespace vx::ops
