// The kernel for matrices that are large both ways. A block computes a 64 x 64 tile of the result,
// and each thread 4 x 4 of that in registers, so that 8 loads from shared memory feed 16
// multiply-adds. Vortex has 32 float registers and no vector loads, which rules out much more.
//
// The factors pass through shared memory in panels 16 deep, converted to the type of the sum.
// Whatever a factor's strides, neighbouring lanes fetch along its smaller one.
#pragma once

#include "Problem.cuh"

namespace vx::ops::tiled {

inline constexpr int kSide = 16;  ///< Threads along each side of a block.
inline constexpr int kOwned = 4;  ///< Rows, and columns, of a thread.
inline constexpr int kDepth = 16; ///< Of a panel.
inline constexpr int kTile = kSide * kOwned;
inline constexpr int kThreads = kSide * kSide;
inline constexpr int kFetches = kTile * kDepth / kThreads;

/// The padding spreads a column over the banks.
template <class T> using Panel = T[kDepth][kTile + 8 / sizeof(T)];

/// A thread's part in copying one factor's panels.
template <class Stored, class T> class Fetcher {
public:
  __device__ Fetcher(const Matrices &factor, uint32_t batch, uint32_t first, uint32_t size,
                     Panel<T> &panel)
      : panelStride(kDepth * factor.innerStride) {
    const bool goesDeep = llabs(factor.innerStride) < llabs(factor.outerStride);
    const uint32_t outer = goesDeep ? threadIdx.x / kDepth : threadIdx.x % kTile;
    const uint32_t outerStep = goesDeep ? kThreads / kDepth : 0;
    inner = goesDeep ? threadIdx.x % kDepth : threadIdx.x / kTile;
    innerStep = goesDeep ? 0 : kThreads / kTile;
    const auto *matrix = static_cast<const Stored *>(factor[batch].data);
#pragma unroll
    for (int fetch = 0; fetch < kFetches; ++fetch) {
      // Past the edge, the last line is read again. What is computed from it is never stored.
      const uint32_t line = min(first + outer + fetch * outerStep, size - 1);
      sources[fetch] = matrix + factor.offsetOf(line, inner + fetch * innerStep);
      targets[fetch] = &panel[inner + fetch * innerStep][outer + fetch * outerStep];
    }
  }

  __device__ void fetchWhole() {
    Stored values[kFetches];
#pragma unroll
    for (int fetch = 0; fetch < kFetches; ++fetch) {
      values[fetch] = *sources[fetch];
      sources[fetch] += panelStride;
    }
#pragma unroll
    for (int fetch = 0; fetch < kFetches; ++fetch)
      *targets[fetch] = values[fetch];
  }

  __device__ void fetchLast(uint32_t depth) {
#pragma unroll
    for (int fetch = 0; fetch < kFetches; ++fetch)
      if (inner + fetch * innerStep < depth)
        *targets[fetch] = *sources[fetch];
  }

private:
  const Stored *sources[kFetches];
  T *targets[kFetches];
  int64_t panelStride;
  uint32_t inner, innerStep;
};

/// A thread has every 16th row and column of the tile, so a warp's loads are two rows of 16.
template <class T>
__device__ void accumulate(T (&sums)[kOwned][kOwned], const T *aLine, const T *bLine) {
  T b[kOwned];
#pragma unroll
  for (int j = 0; j < kOwned; ++j)
    b[j] = bLine[j * kSide];
#pragma unroll
  for (int i = 0; i < kOwned; ++i) {
    const T a = aLine[i * kSide];
#pragma unroll
    for (int j = 0; j < kOwned; ++j)
      sums[i][j] += a * b[j];
  }
}

template <class Stored, class T>
__global__ void multiply(const __grid_constant__ Problem problem, Source<T> alpha, Source<T> beta,
                         Divisor tilesAcross, Divisor tilesDown) {
  __shared__ Panel<T> aPanel, bPanel;
  uint32_t batch = blockIdx.x;
  const uint32_t firstColumn = tilesAcross.takeRemainder(batch) * kTile;
  const uint32_t firstRow = tilesDown.takeRemainder(batch) * kTile;
  const uint32_t ownRow = threadIdx.x / kSide;
  const uint32_t ownColumn = threadIdx.x % kSide;
  const Weights<T> weights(alpha, beta, problem.depth);

  Fetcher<Stored, T> a(problem.a, batch, firstRow, problem.rows, aPanel);
  Fetcher<Stored, T> b(problem.b, batch, firstColumn, problem.columns, bPanel);
  T sums[kOwned][kOwned] = {};
#pragma unroll 1
  for (uint32_t panels = weights.depth / kDepth; panels > 0; --panels) {
    a.fetchWhole();
    b.fetchWhole();
    __syncthreads();
#pragma unroll
    for (int step = 0; step < kDepth; ++step)
      accumulate(sums, &aPanel[step][ownRow], &bPanel[step][ownColumn]);
    __syncthreads();
  }
  if (const uint32_t rest = weights.depth % kDepth) {
    a.fetchLast(rest);
    b.fetchLast(rest);
    __syncthreads();
#pragma unroll 1
    for (uint32_t step = 0; step < rest; ++step)
      accumulate(sums, &aPanel[step][ownRow], &bPanel[step][ownColumn]);
  }

  // A copy that may be indexed at run time keeps the code for storing from being repeated 16 times.
  T results[kOwned][kOwned];
#pragma unroll
  for (int own = 0; own < kOwned * kOwned; ++own)
    results[own / kOwned][own % kOwned] = sums[own / kOwned][own % kOwned];
  const Elements c = problem.c[batch];
#pragma unroll 1
  for (uint32_t own = 0; own < kOwned * kOwned; ++own) {
    const uint32_t row = firstRow + ownRow + own / kOwned * kSide;
    const uint32_t column = firstColumn + ownColumn + own % kOwned * kSide;
    if (row < problem.rows && column < problem.columns)
      weights.update(c, problem.c.offsetOf(row, column), results[own / kOwned][own % kOwned]);
  }
}

} // namespace vx::ops::tiled
