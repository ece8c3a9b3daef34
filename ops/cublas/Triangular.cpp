// The routines on triangular matrices. With the matrix on the right, the whole equation is
// transposed, so that only the left-hand case is left.

#include "ops/cublas/MatrixList.h"
#include "ops/cublas/Routines.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/gemm/Gemm.h"
#include "ops/operators/triangle/Triangle.h"
#include "ops/operators/triangular_solve/TriangularSolve.h"

namespace vx::blas {
namespace {

/// op(A), to be applied from the left.
struct TriangularFactor {
  Factor factor;
  bool isUpper;
  bool hasUnitDiagonal;
};

TriangularFactor factorOf(Call &call, bool isOnLeft, Triangular shape, int64_t size, Pointer a,
                          int64_t lda) {
  const bool storesUpper = isUpper(shape.uplo);
  requireUpTo("trans", shape.trans, CUBLAS_OP_C);
  requireUpTo("diag", shape.diag, CUBLAS_DIAG_UNIT);
  const Factor factor = call.factor("A", a, shape.trans, size, size, "lda", lda);
  const bool keepsSide = (shape.trans == CUBLAS_OP_N) == isOnLeft;
  return {isOnLeft ? factor : factor.transposed(), storesUpper == keepsSide,
          shape.diag == CUBLAS_DIAG_UNIT};
}

/// The factor and the general matrix B of trmm or trsm.
struct Equation {
  TriangularFactor a;
  Tensor b;
};

Equation equationOf(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n,
                    Pointer a, int64_t lda, Pointer b, int64_t ldb) {
  const bool left = isLeft(side);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  const TriangularFactor factor = factorOf(call, left, shape, left ? m : n, a, lda);
  const Tensor general = call.matrix("B", b, m, n, "ldb", ldb);
  return {factor, left ? general : general.transposed(0, 1)};
}

Equation equationOf(Call &call, Triangular shape, int64_t n, Pointer a, int64_t lda, Pointer x,
                    int64_t incx) {
  requireAtLeast("n", n, 0);
  const TriangularFactor factor = factorOf(call, true, shape, n, a, lda);
  requireNonZero("incx", incx);
  return {factor, asColumn(call.vector("x", x, n, incx))};
}

/// The product goes through scratch memory, since `result` may be b.
void multiplyInto(Call &call, const Operand &alpha, const Equation &equation,
                  const Tensor &result) {
  const auto &[factor, isUpper, hasUnitDiagonal] = equation.a;
  const Tensor whole = call.scratch(result.dtype, factor.matrix.shape);
  const Tensor product = call.scratch(result.dtype, result.shape);
  call.run(Triangle{Triangle::Rest::Zero, factor.matrix, whole, isUpper, 0, hasUnitDiagonal});
  call.run(Gemm{whole, equation.b, product, alpha, 0, factor.isConjugated});
  call.run(Copy{product, result});
}

void solve(Call &call, const Operand &alpha, const Equation &equation) {
  if (isKnownToBe(alpha, 0))
    return call.run(Copy{0, equation.b});
  const auto &[factor, isUpper, hasUnitDiagonal] = equation.a;
  call.run(TriangularSolve{factor.matrix, equation.b, alpha, isUpper, hasUnitDiagonal,
                           factor.isConjugated});
}

} // namespace

void trmv(Call &call, Triangular shape, int64_t n, Pointer a, int64_t lda, Pointer x,
          int64_t incx) {
  const Equation equation = equationOf(call, shape, n, a, lda, x, incx);
  multiplyInto(call, 1, equation, equation.b);
}

void trsv(Call &call, Triangular shape, int64_t n, Pointer a, int64_t lda, Pointer x,
          int64_t incx) {
  solve(call, 1, equationOf(call, shape, n, a, lda, x, incx));
}

void trmm(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n, Pointer alpha,
          Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer c, int64_t ldc) {
  const Equation equation = equationOf(call, side, shape, m, n, a, lda, b, ldb);
  const Tensor result = call.matrix("C", c, m, n, "ldc", ldc);
  if (result.elements() > 0)
    multiplyInto(call, call.scalar("alpha", alpha, c.dtype), equation,
                 isLeft(side) ? result : result.transposed(0, 1));
}

void trsm(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n, Pointer alpha,
          Pointer a, int64_t lda, Pointer b, int64_t ldb) {
  const Equation equation = equationOf(call, side, shape, m, n, a, lda, b, ldb);
  if (equation.b.elements() > 0)
    solve(call, call.scalar("alpha", alpha, b.dtype), equation);
}

void trsmBatched(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n,
                 Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb,
                 int64_t batchCount) {
  Equation equation = equationOf(call, side, shape, m, n, a, lda, b, ldb);
  requireAtLeast("batchCount", batchCount, 0);
  if (equation.b.elements() == 0 || batchCount == 0)
    return;
  const Operand weight = call.scalar("alpha", alpha, b.dtype);
  const MatrixList factors(call, "A", equation.a.factor.matrix, batchCount);
  const MatrixList sides(call, "B", equation.b, batchCount);
  // With a weight of zero, A need not exist.
  if (!isKnownToBe(weight, 0))
    factors.read();
  sides.read();
  for (int64_t index = 0; index < batchCount; ++index) {
    equation.a.factor.matrix = factors[index];
    equation.b = sides[index];
    solve(call, weight, equation);
  }
  sides.writeBack();
}

} // namespace vx::blas
