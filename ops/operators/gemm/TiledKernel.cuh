// The kernel for matrices that are large both ways. A block computes a 64 x 64 tile of the result.
// A warp has 8 of its rows, and a lane 2 columns of those in registers, so that 10 loads from
// shared memory feed 16 multiply-adds. Each load is one value for the whole warp, or one row.
// Vortex has 32 float registers and no vector loads, which rules out much more.
//
// The factors pass through shared memory in panels 32 deep, converted to the type of the sum, and
// with zeros past the edges. Neighbouring lanes fetch along the stride that is 1.
#pragma once

#include "Problem.cuh"

namespace vx::ops::tiled {

inline constexpr int kTile = 64;
inline constexpr int kWarps = 8;
inline constexpr int kRows = kTile / kWarps;          ///< Of a thread.
inline constexpr int kColumns = kTile / kWarpThreads; ///< The same.
inline constexpr int kDepth = kWarpThreads;           ///< Of a panel.
inline constexpr int kUnrolled = 4;                   ///< Steps along the depth.

/// Part of a factor in shared memory. `line` is a row of a, or a column of b. The padding spreads
/// the elements over the banks whichever way a warp takes them.
template <class T, bool kIsByLines, int kPadding = 1> struct Panel {
  T values[kIsByLines ? kTile : kDepth][(kIsByLines ? kDepth : kTile) + kPadding];

  __device__ T &at(int64_t line, int64_t step) {
    return kIsByLines ? values[line][step] : values[step][line];
  }

  /// The calling thread's part in filling the panel with zeros.
  __device__ void clear() {
    constexpr int64_t kElements = sizeof values / sizeof(T);
#pragma unroll 1
    for (int64_t element = int64_t{threadIdx.y} * kWarpThreads + threadIdx.x; element < kElements;
         element += kWarps * kWarpThreads)
      reinterpret_cast<T *>(values)[element] = 0;
  }
};

/// The lines of a factor that one tile needs.
template <class Stored> class Strip {
public:
  __device__ Strip(const Matrices &factor, uint32_t batch, uint32_t first, uint32_t size)
      : factor(factor),
        start(static_cast<const Stored *>(factor[batch].data) + factor.offsetOf(first, 0)),
        lines(size - first), outerStride(factor.outerStride), innerStride(factor.innerStride) {}

  __device__ bool isWhole() const { return lines >= kTile; }

  /// Copies the calling thread's share of the next panel. `depth` steps are left in all.
  template <class Panel> __device__ void fetch(Panel &panel, int64_t depth) {
    // Read anew, or all their multiples that unrolled copies need would be kept on the stack.
    if constexpr (kUnrolls) {
      outerStride = static_cast<const volatile int64_t &>(factor.outerStride);
      innerStride = static_cast<const volatile int64_t &>(factor.innerStride);
    }
    if (innerStride == 1)
      fetchAlongLines(panel, depth);
    else if (outerStride == 1)
      fetchAcrossLines(panel, depth, 1);
    else
      fetchAcrossLines(panel, depth, outerStride);
    start += kDepth * innerStride;
  }

private:
  static constexpr int kShare = kTile * kDepth / (kWarps * kWarpThreads);
  /// The tensor core, which takes bare bits, is so quick that loads must not wait for each other.
  static constexpr bool kUnrolls = std::is_same_v<Stored, uint16_t>;

  template <class Panel> __device__ void fetchAlongLines(Panel &panel, int64_t depth) const {
    const int64_t line = threadIdx.y * kShare;
    const int64_t step = threadIdx.x;
    if (step < depth)
      copy(start + line * outerStride + step, outerStride, &panel.at(line, step),
           &panel.at(1, 0) - &panel.at(0, 0), lines - line);
  }

  template <class Panel>
  __device__ void fetchAcrossLines(Panel &panel, int64_t depth, int64_t laneStride) const {
    const int64_t line = int64_t{threadIdx.y % kColumns} * kWarpThreads + threadIdx.x;
    const int64_t step = threadIdx.y / kColumns * kShare;
    if (line < lines)
      copy(start + line * laneStride + step * innerStride, innerStride, &panel.at(line, step),
           &panel.at(0, 1) - &panel.at(0, 0), depth - step);
  }

  /// Copies a share, or as much of it as is `present` in the matrix.
  template <class T>
  __device__ static void copy(const Stored *source, int64_t sourceStride, T *target,
                              int64_t targetStride, int64_t present) {
    if (kUnrolls && present >= kShare) {
      Stored share[kShare];
#pragma unroll
      for (int i = 0; i < kShare; ++i)
        share[i] = source[i * sourceStride];
#pragma unroll
      for (int i = 0; i < kShare; ++i)
        target[i * targetStride] = share[i];
      return;
    }
    const T *end = target + max(min(present, int64_t{kShare}), int64_t{0}) * targetStride;
#pragma unroll 1
    for (; target < end; target += targetStride, source += sourceStride)
      *target = *source;
  }

  const Matrices &factor;
  const Stored *start;
  int64_t lines;
  int64_t outerStride, innerStride;
};

/// The tile of the result that a block has, and what is to be done with it.
template <class T> struct Target {
  const Problem &problem;
  Elements c;
  Weights<T> weights;
  int64_t firstRow, firstColumn;

  /// The row and the column are counted within the tile.
  __device__ void update(int64_t row, int64_t column, T sum) const {
    if (firstRow + row < problem.rows && firstColumn + column < problem.columns)
      weights.update(c, problem.c.offsetOf(firstRow + row, firstColumn + column), sum);
  }
};

/// A thread's elements of the result.
template <class Factor, class T> struct Sums {
  using Stored = Factor;
  using Sum = T;
  using APanel = Panel<T, true>;
  using BPanel = Panel<T, false>;

  T values[kRows * kColumns] = {};

  /// Adds `depth` steps, and perhaps a few of the zeros after them.
  __device__ void accumulate(APanel &a, BPanel &b, int64_t depth) {
#pragma unroll 1
    for (int64_t first = 0; first < depth; first += kUnrolled) {
#pragma unroll
      for (int step = 0; step < kUnrolled; ++step)
        addStep(a, b, first + step);
    }
  }

  __device__ void addStep(APanel &a, BPanel &b, int64_t step) {
#pragma unroll
    for (int row = 0; row < kRows; ++row)
#pragma unroll
      for (int column = 0; column < kColumns; ++column)
        values[row * kColumns + column] += a.at(int64_t{threadIdx.y} * kRows + row, step) *
                                           b.at(int64_t{threadIdx.x} + column * kWarpThreads, step);
  }

  /// The usual case: contiguous rows of T, all of which exist and lose their old values.
  __device__ void overwrite(T *first, int64_t rowStride, int64_t columnsLeft, T alpha) const {
#pragma unroll
    for (int column = 0; column < kColumns; ++column) {
      if (column * kWarpThreads >= columnsLeft)
        continue;
#pragma unroll
      for (int row = 0; row < kRows; ++row)
        first[row * rowStride + column * kWarpThreads] = alpha * values[row * kColumns + column];
    }
  }

  __device__ void store(const Target<T> &target) const {
    const Problem &problem = target.problem;
    const int64_t ownRow = target.firstRow + int64_t{threadIdx.y} * kRows;
    const int64_t ownColumn = target.firstColumn + threadIdx.x;
    if (target.c.dtype == kDTypeOf<T> && problem.c.innerStride == 1 && target.weights.beta == 0 &&
        target.weights.alpha != 0 && ownRow + kRows <= problem.rows)
      return overwrite(&target.c.template at<T>(ownRow * problem.c.outerStride + ownColumn),
                       problem.c.outerStride, problem.columns - ownColumn, target.weights.alpha);

    // A copy that may be indexed at run time keeps the update from being repeated 16 times.
    T copy[kRows * kColumns];
#pragma unroll
    for (int own = 0; own < kRows * kColumns; ++own)
      copy[own] = values[own];
#pragma unroll 1
    for (uint32_t own = 0; own < kRows * kColumns; ++own)
      target.update(threadIdx.y * kRows + own / kColumns,
                    own % kColumns * kWarpThreads + threadIdx.x, copy[own]);
  }
};

/// `Sums` is the class above, or another that shares out the tile in its own way.
template <class Sums, class T = typename Sums::Sum>
__device__ void multiplyTile(const Problem &problem, Source<T> alpha, Source<T> beta,
                             Divisor tilesAcross, Divisor tilesDown) {
  using Stored = typename Sums::Stored;
  __shared__ typename Sums::APanel aPanel;
  __shared__ typename Sums::BPanel bPanel;
  uint32_t batch = blockIdx.x;
  const uint32_t firstColumn = tilesAcross.takeRemainder(batch) * kTile;
  const uint32_t firstRow = tilesDown.takeRemainder(batch) * kTile;
  const Weights<T> weights(alpha, beta, problem.depth);

  Strip<Stored> a(problem.a, batch, firstRow, problem.rows);
  Strip<Stored> b(problem.b, batch, firstColumn, problem.columns);
  Sums sums;
#pragma unroll 1
  for (int64_t depth = weights.depth; depth > 0; depth -= kDepth) {
    if (depth < kDepth || (depth == weights.depth && !(a.isWhole() && b.isWhole()))) {
      aPanel.clear();
      bPanel.clear();
      __syncthreads();
    }
    a.fetch(aPanel, depth);
    b.fetch(bPanel, depth);
    __syncthreads();
    sums.accumulate(aPanel, bPanel, depth < kDepth ? depth : kDepth);
    __syncthreads();
  }

  sums.store({problem, problem.c[batch], weights, firstRow, firstColumn});
}

template <class Stored, class T>
__global__ void multiply(const __grid_constant__ Problem problem, Source<T> alpha, Source<T> beta,
                         Divisor tilesAcross, Divisor tilesDown) {
  multiplyTile<Sums<Stored, T>>(problem, alpha, beta, tilesAcross, tilesDown);
}

} // namespace vx::ops::tiled
