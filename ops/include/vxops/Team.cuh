// The threads that share a row in a kernel tiled by tileRows: one thread, a warp or a whole block.
// blockDim.x is the size of a team, so one kernel serves all three.
#pragma once

#include "vxops/Layout.cuh"

namespace vx::ops {

struct Team {
  /// The team's row. The last block may have teams past the last row, which should return.
  __device__ static uint32_t row() { return blockIdx.x * blockDim.y + threadIdx.y; }
  __device__ static bool isLeader() { return threadIdx.x == 0; }

  /// The calling thread's share of the elements from `first` up to `last`.
  __device__ static Steps elements(uint32_t first, uint32_t last) {
    return {first + threadIdx.x, last, blockDim.x};
  }
  __device__ static Steps elements(uint32_t count) { return elements(0, count); }

  /// Waits for all members, and lets each see what the others have written.
  __device__ static void sync() {
    if (blockDim.x > kWarpThreads)
      __syncthreads();
    else if (blockDim.x == kWarpThreads)
      __syncwarp();
  }

  /// Gives every member the combination of all members' values. `combine` must be commutative.
  template <class T, class Combine> __device__ static T reduce(T value, Combine combine) {
    if (blockDim.x == 1)
      return value;
#pragma unroll 1
    for (int distance = kWarpThreads / 2; distance > 0; distance /= 2)
      value = combine(value, exchange(value, distance));
    if (blockDim.x == kWarpThreads)
      return value;

    __shared__ T ofWarps[kMaxBlockThreads / kWarpThreads];
    __syncthreads(); // An earlier reduction may still be reading.
    if (threadIdx.x % kWarpThreads == 0)
      ofWarps[threadIdx.x / kWarpThreads] = value;
    __syncthreads();
    value = ofWarps[0];
#pragma unroll 1
    for (unsigned warp = 1; warp < blockDim.x / kWarpThreads; ++warp)
      value = combine(value, ofWarps[warp]);
    return value;
  }

  template <class T> __device__ static T sum(T value) {
    return reduce(value, [](T a, T b) { return a + b; });
  }

private:
  template <class T> __device__ static T exchange(T value, int distance) {
    using Word = std::conditional_t<sizeof(T) % 8 == 0, unsigned long long, unsigned>;
    struct Words {
      Word each[sizeof(T) / sizeof(Word)];
    };
    auto words = __builtin_bit_cast(Words, value);
#pragma unroll
    for (Word &word : words.each)
      word = __shfl_xor_sync(0xFFFFFFFF, word, distance);
    return __builtin_bit_cast(T, words);
  }
};

/// One of the rows, as a member of its team walks it. Tensors after the first kWalked have one
/// element for the whole row, at `start`.
template <int N, int kWalked = N> class Row {
public:
  __device__ Row(const Rows<N> &rows, uint32_t number)
      : start(rows.outer.offsetsOf(number)), rows(rows) {}

  /// Calls `action` with the offsets of each element in the calling thread's share.
  template <class Action> __device__ void forEach(Action action) const {
    rows.template walk<kWalked>(start, Team::elements(rows.inner.count()),
                                [&](const Offsets<N> &offsets, uint32_t) { action(offsets); });
  }

  /// Gives every member the sum of term(offsets) over the whole row.
  template <class Term> __device__ double sum(Term term) const {
    double total = 0;
    forEach([&](Offsets<N> offsets) { total += term(offsets); });
    return Team::sum(total);
  }

  const Offsets<N> start;

private:
  const Rows<N> &rows;
};

} // namespace vx::ops
