// Substitution. The columns of b are independent, so each has a team, which shares the inner
// product that each unknown needs.

#include "TriangularSolve.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

struct Matrix {
  Elements elements;
  int64_t rowStride, columnStride;
  int64_t origin = 0;

  Matrix(const Tensor &tensor)
      : elements(tensor), rowStride(tensor.strides[0]), columnStride(tensor.strides[1]) {}

  void reverseRows(int64_t rows) {
    origin += (rows - 1) * rowStride;
    rowStride = -rowStride;
  }
  void reverseColumns(int64_t columns) {
    origin += (columns - 1) * columnStride;
    columnStride = -columnStride;
  }

  __device__ int64_t offsetOf(uint32_t row, uint32_t column) const {
    return origin + row * rowStride + column * columnStride;
  }
  template <class T> __device__ T load(uint32_t row, uint32_t column) const {
    return elements.load<T>(offsetOf(row, column));
  }
};

/// An unknown is written by the member that will read it, so the team needs no other barrier.
template <class T>
__global__ void solveLower(Matrix a, Matrix b, uint32_t size, uint32_t columns, Source<T> alpha,
                           bool hasUnitDiagonal, bool conjugatesA) {
  const uint32_t column = Team::row();
  if (column >= columns)
    return;
  const auto coefficient = [&](uint32_t row, uint32_t unknown) {
    return conjugateIf(conjugatesA, a.load<T>(row, unknown));
  };
  for (uint32_t row = 0; row < size; ++row) {
    T known = 0;
#pragma unroll 1
    for (const uint32_t earlier : Team::elements(row))
      known = known + coefficient(row, earlier) * b.load<T>(earlier, column);
    known = Team::sum(known);
    if (row % blockDim.x != threadIdx.x)
      continue;
    const T rest = scaled(alpha[0], b.load<T>(row, column)) - known;
    const T unknown = hasUnitDiagonal ? rest : rest / coefficient(row, row);
    b.elements.store(b.offsetOf(row, column), alpha[0] == 0 ? T(0) : unknown);
  }
}

void check(TriangularSolve &op) {
  requireDType("b", op.b.dtype, kFloats | kComplexes);
  requireRank("b", op.b, 2, 2);
  requireSameDType("a", op.a.dtype, "b", op.b.dtype);
  requireShape("a", op.a, {op.b.shape[0], op.b.shape[0]});
  requireSingleValue("alpha", op.alpha, op.b.dtype);
}

Tiling tile(const TriangularSolve &op) { return tileRows(op.b.shape[1], op.b.shape[0] / 2, false); }

void launchColumns(const TriangularSolve &op, const Launch &launch) {
  const int64_t size = op.b.shape[0];
  Matrix a = op.a;
  Matrix b = op.b;
  if (op.upper) {
    a.reverseRows(size);
    a.reverseColumns(size);
    b.reverseRows(size);
  }
  const auto solve = [&]<class T>(T) {
    launch(solveLower<T>, a, b, size, op.b.shape[1], op.alpha, op.unitDiagonal, op.conjugateA);
  };
  if (kComplexes.contains(op.b.dtype))
    solve(Complex(0));
  else
    solve(0.0);
}

} // namespace

VXOPS_DEFINE(TriangularSolve) {
  using Op = TriangularSolve;
  return {.name = "triangular_solve",
          .summary = "Replaces b by the x for which a x = alpha * b, for a triangular a",
          .parameters = {input("a", &Op::a), updated("b", &Op::b), operand("alpha", &Op::alpha),
                         attribute("upper", &Op::upper),
                         attribute("unit_diagonal", &Op::unitDiagonal),
                         attribute("conjugate_a", &Op::conjugateA)},
          .infer = check,
          .kernels = {{"columns", always, tile, launchColumns}}};
}

} // namespace vx::ops
