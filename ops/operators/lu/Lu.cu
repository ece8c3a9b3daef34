// Gaussian elimination, with a team for each matrix; and substitution, with a thread for each
// right-hand side. Both suit many small matrices.

#include "Lu.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

/// A tensor with up to three axes, of which the first is the batch.
struct Batch {
  Elements elements;
  int64_t strides[3] = {};

  Batch(const Tensor &tensor) : elements(tensor) {
    for (int axis = 0; axis < tensor.rank(); ++axis)
      strides[axis] = tensor.strides[axis];
  }
};

/// One entry of a batch.
template <class T> struct Entry {
  Batch batch;
  uint32_t number;

  __device__ bool isPresent() const { return batch.elements.isPresent(); }
  __device__ T operator()(uint32_t row, uint32_t column = 0) const {
    return batch.elements.load<T>(offsetOf(row, column));
  }
  __device__ void set(uint32_t row, uint32_t column, T value) const {
    batch.elements.store(offsetOf(row, column), value);
  }
  __device__ void swap(uint32_t row, uint32_t otherRow, uint32_t column) const {
    const T value = (*this)(row, column);
    set(row, column, (*this)(otherRow, column));
    set(otherRow, column, value);
  }
  __device__ int64_t offsetOf(uint32_t row, uint32_t column) const {
    return number * batch.strides[0] + row * batch.strides[1] + column * batch.strides[2];
  }
};

struct Candidate {
  double size;
  int64_t row;
};

/// The row at or below the diagonal whose element in the column is largest; the first of equals.
template <class T> __device__ uint32_t pivotRow(Entry<T> a, uint32_t column, uint32_t size) {
  const auto better = [](Candidate x, Candidate y) {
    return y.size > x.size || (y.size == x.size && y.row < x.row) ? y : x;
  };
  Candidate best = {-1, column};
#pragma unroll 1
  for (const uint32_t row : Team::elements(column, size))
    best = better(best, {magnitude(a(row, column)), row});
  return Team::reduce(best, better).row;
}

template <class T>
__global__ void factor(Batch matrices, Batch allPivots, Batch infos, uint32_t count,
                       uint32_t size) {
  if (Team::row() >= count)
    return;
  const Entry<T> a = {matrices, Team::row()};
  const Entry<int64_t> pivots = {allPivots, Team::row()};
  int64_t firstZero = 0;
  for (uint32_t step = 0; step < size; ++step) {
    if (pivots.isPresent()) {
      const uint32_t chosen = pivotRow(a, step, size);
      if (Team::isLeader())
        pivots.set(step, 0, chosen + 1);
      Team::sync();
#pragma unroll 1
      for (const uint32_t column : Team::elements(size))
        a.swap(step, chosen, column);
      Team::sync();
    }
    const T pivot = a(step, step);
    firstZero = firstZero == 0 && pivot == 0 ? step + 1 : firstZero;
#pragma unroll 1
    for (const uint32_t row : Team::elements(step + 1, pivot == 0 ? 0 : size)) {
      const T multiple = a(row, step) / pivot;
      a.set(row, step, multiple);
#pragma unroll 1
      for (uint32_t column = step + 1; column < size; ++column)
        a.set(row, column, a(row, column) - multiple * a(step, column));
    }
    Team::sync();
  }
  if (Team::isLeader())
    Entry<int64_t>{infos, Team::row()}.set(0, 0, firstZero);
}

struct Solving {
  uint32_t count, size, columns;
  bool isTransposed, isConjugated, inverts;
};

/// For a transposed system, `allFactors` is transposed too. The triangle that is taken first is
/// then still the lower one, but it is the one that has a diagonal.
template <class T>
__global__ void solve(Batch allFactors, Batch allPivots, Batch sides, Batch infos, Solving task) {
  const uint32_t number = Team::row() / task.columns;
  const uint32_t column = Team::row() % task.columns;
  if (number >= task.count)
    return;
  const Entry<T> factors = {allFactors, number}, b = {sides, number};
  const Entry<int64_t> pivots = {allPivots, number}, info = {infos, number};
  const uint32_t last = task.size - 1;

  const auto permute = [&] {
    for (uint32_t step = 0; step <= last && pivots.isPresent(); ++step) {
      const uint32_t row = task.isTransposed ? last - step : step;
      const int64_t other = pivots(row) - 1;
      if (other < 0 || other > last)
        __assert_fail("'pivots' holds row numbers", __FILE_NAME__, __LINE__, "lu_solve");
      b.swap(row, other, column);
    }
  };

  int64_t firstZero = 0;
  for (uint32_t row = task.size; row-- > 0;) {
    firstZero = factors(row, row) == 0 ? row + 1 : firstZero;
    if (task.inverts)
      b.set(row, column, row == column);
  }
  if (info.isPresent() && column == 0)
    info.set(0, 0, firstZero);

  if (!task.isTransposed)
    permute();
#pragma unroll 1
  for (uint32_t step = 0; step < 2 * task.size; ++step) {
    const bool goesDown = step <= last;
    const uint32_t row = goesDown ? step : 2 * last + 1 - step;
    const auto at = [&](uint32_t other) {
      return conjugateIf(task.isConjugated, factors(row, other));
    };
    T rest = b(row, column);
#pragma unroll 1
    for (const uint32_t known : goesDown ? Steps{0, row, 1} : Steps{row + 1, task.size, 1})
      rest = rest - at(known) * b(known, column);
    b.set(row, column, goesDown == task.isTransposed ? rest / at(row) : rest);
  }
  if (task.isTransposed)
    permute();
}

void requireSquares(const char *name, const Tensor &tensor) {
  requireDType(name, tensor.dtype, kFloats | kComplexes);
  requireRank(name, tensor, 3, 3);
  requireShape(name, tensor, {tensor.shape[0], tensor.shape[1], tensor.shape[1]});
}

void describeOutputs(Lu &op) {
  requireSquares("a", op.a);
  op.pivots = Tensor(DType::Int32, {op.a.shape[0], op.a.shape[1]});
  op.info = Tensor(DType::Int32, {op.a.shape[0]});
}

void describeOutputs(LuSolve &op) {
  requireSquares("factors", op.factors);
  const Dims &shape = op.factors.shape;
  requireSameDType("b", op.b.dtype, "factors", op.factors.dtype);
  requireRank("b", op.b, 3, 3);
  requireShape("b", op.b, {shape[0], shape[1], op.inverts ? shape[1] : op.b.shape[2]});
  if (op.pivots.isPresent()) {
    requireDType("pivots", op.pivots.dtype, DType::Int32);
    requireShape("pivots", op.pivots, {shape[0], shape[1]});
  }
  op.info = Tensor(DType::Int32, {shape[0]});
}

bool hasUnknowns(const LuSolve &op) { return op.b.elements() > 0; }

Tiling tile(const Lu &op) { return tileRows(op.a.shape[0], op.a.shape[1], true); }
Tiling tile(const LuSolve &op) { return tileRowPerThread(op.b.shape[0] * op.b.shape[2]); }

void launchMatrices(const Lu &op, const Launch &launch) {
  const auto kernel = kComplexes.contains(op.a.dtype) ? factor<Complex> : factor<double>;
  launch(kernel, op.a, op.pivots, op.info, op.a.shape[0], op.a.shape[1]);
}

void launchColumns(const LuSolve &op, const Launch &launch) {
  const auto sizeAt = [&](int axis) { return static_cast<uint32_t>(op.b.shape[axis]); };
  const auto kernel = kComplexes.contains(op.b.dtype) ? solve<Complex> : solve<double>;
  launch(kernel, op.transposed ? op.factors.transposed(1, 2) : op.factors, op.pivots, op.b, op.info,
         {sizeAt(0), sizeAt(1), sizeAt(2), op.transposed, op.conjugated, op.inverts});
}

} // namespace

VXOPS_DEFINE(Lu) {
  return {.name = "lu",
          .summary = "Replaces each matrix of a by its LU factors",
          .parameters = {updated("a", &Lu::a), output("pivots", &Lu::pivots).optional(),
                         output("info", &Lu::info)},
          .infer = describeOutputs,
          .kernels = {{"matrices", always, tile, launchMatrices}}};
}

VXOPS_DEFINE(LuSolve) {
  using Op = LuSolve;
  return {.name = "lu_solve",
          .summary = "Replaces b by the x for which a x = b, given a's LU factors",
          .parameters = {input("factors", &Op::factors), input("pivots", &Op::pivots).optional(),
                         updated("b", &Op::b), output("info", &Op::info).optional(),
                         attribute("transposed", &Op::transposed),
                         attribute("conjugated", &Op::conjugated),
                         attribute("inverts", &Op::inverts)},
          .infer = describeOutputs,
          .kernels = {{"columns", hasUnknowns, tile, launchColumns}}};
}

} // namespace vx::ops
