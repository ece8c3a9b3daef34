// The kernels of an operator that turns each row into one value. A Reducer says how:
//
//   State                         what is known of some of a row's elements
//   State identity()              of none
//   State term(offsets, element)  of one
//   State combine(a, b)           of two sets; commutative
//   void finish(offsets, state)   writes the row's result
//
// A few long rows would leave most of the device idle, so they are cut into pieces, whose states go
// through the workspace. The order of combination is fixed, so results repeat exactly.
#pragma once

#include "vxops/Team.cuh"

namespace vx::ops {

inline constexpr size_t kMaxStateBytes = 32;

template <int N> Tiling tileReduction(const Rows<N> &rows) {
  constexpr int64_t kPieceLength = 32768;
  constexpr int64_t kTeamsPerCore = 64;
  Tiling tiling = rows.tiling();
  const int64_t wanted = currentDevice().cores * kTeamsPerCore / rows.outer.count();
  const int64_t possible = rows.inner.count() / kPieceLength;
  if (const int64_t pieces = wanted < possible ? wanted : possible; pieces > 1) {
    tiling.grid.y = pieces;
    tiling.workspaceBytes = pieces * rows.outer.count() * kMaxStateBytes;
  }
  return tiling;
}

namespace detail {

template <int kWalked, class Reducer, int N>
__global__ void reducePieces(const __grid_constant__ Rows<N> rows, Reducer reducer,
                             typename Reducer::State *pieces) {
  using State = typename Reducer::State;
  const uint32_t row = Team::row();
  if (row >= rows.outer.count())
    return;
  const Offsets<N> start = rows.outer.offsetsOf(row);
  const uint32_t length = (rows.inner.count() + gridDim.y - 1) / gridDim.y;
  const uint32_t first = blockIdx.y * length;

  State state = reducer.identity();
  const Steps share = Team::elements(first, min(first + length, rows.inner.count()));
  rows.template walk<kWalked>(start, share, [&](const Offsets<N> &offsets, uint32_t element) {
    state = reducer.combine(state, reducer.term(offsets, element));
  });
  state = Team::reduce(state, [&](State a, State b) { return reducer.combine(a, b); });

  if (!Team::isLeader())
    return;
  if (gridDim.y == 1)
    reducer.finish(start, state);
  else
    pieces[row * gridDim.y + blockIdx.y] = state;
}

template <class Reducer, int N>
__global__ void joinPieces(const __grid_constant__ Layout<N> rows, Reducer reducer,
                           const typename Reducer::State *pieces, uint32_t piecesPerRow) {
#pragma unroll 1
  for (const uint32_t row : threadElements(rows.count())) {
    auto state = reducer.identity();
#pragma unroll 1
    for (uint32_t piece = 0; piece < piecesPerRow; ++piece)
      state = reducer.combine(state, pieces[row * piecesPerRow + piece]);
    reducer.finish(rows.offsetsOf(row), state);
  }
}

} // namespace detail

/// The tiling must come from tileReduction. `term` reads no offset of the last kResults tensors.
template <int kResults = 0, class Reducer, int N>
void launchReduction(const Launch &launch, const Rows<N> &rows, const Reducer &reducer) {
  static_assert(sizeof(typename Reducer::State) <= kMaxStateBytes);
  auto *pieces = static_cast<typename Reducer::State *>(launch.workspace);
  launch(detail::reducePieces<N - kResults, Reducer, N>, rows, reducer, pieces);
  if (const uint32_t piecesPerRow = launch.tiling.grid.y; piecesPerRow > 1) {
    const Launch join = launch.with(tileElements(rows.outer.count()));
    join(detail::joinPieces<Reducer, N>, rows.outer, reducer, pieces, piecesPerRow);
  }
}

} // namespace vx::ops
