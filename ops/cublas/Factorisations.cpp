// The batched routines that follow LAPACK: getrf, getrs, getri and matinv.

#include "ops/cublas/MatrixList.h"
#include "ops/cublas/Routines.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/lu/Lu.h"

namespace vx::blas {
namespace {

/// The rows of `table` that belong to a run; absent if `table` is null.
Tensor rowsOf(const int *table, Run run, int64_t width) {
  return table ? Tensor(table + run.first * width, {run.count, width}) : Tensor();
}

Tensor infoOf(const int *info, Run run) { return {info + run.first, {run.count}}; }

Tensor squareOf(Call &call, const char *name, Pointer a, int64_t n, const char *leadingName,
                int64_t leading, int64_t batchSize) {
  requireAtLeast("n", n, 0);
  requireAtLeast("batchSize", batchSize, 0);
  return call.matrix(name, a, n, n, leadingName, leading);
}

} // namespace

void getrf(Call &call, int64_t n, Pointer a, int64_t lda, int *pivots, int *info,
           int64_t batchSize) {
  const Tensor matrix = squareOf(call, "A", a, n, "lda", lda, batchSize);
  if (n == 0 || batchSize == 0)
    return;
  requireNonNull("info", info);
  const MatrixList matrices(call, "A", matrix, batchSize);
  for (const Run run : runsOf(matrices, matrices))
    call.run(Lu{matrices[run], rowsOf(pivots, run, n), infoOf(info, run)});
}

void getrs(Call &call, cublasOperation_t trans, int64_t n, int64_t nrhs, Pointer a, int64_t lda,
           const int *pivots, Pointer b, int64_t ldb, int *info, int64_t batchSize) {
  // `info` is on the host, and is minus the position of a parameter that is wrong.
  requireNonNull("info", info);
  *info = -1;
  requireUpTo("trans", trans, CUBLAS_OP_C);
  *info = n < 0 ? -2 : -3;
  requireAtLeast("nrhs", nrhs, 0);
  *info = n < 0 ? -2 : batchSize < 0 ? -10 : -5;
  const Tensor matrix = squareOf(call, "A", a, n, "lda", lda, batchSize);
  *info = -8;
  const Tensor side = call.matrix("B", b, n, nrhs, "ldb", ldb);
  *info = 0;
  if (side.elements() == 0 || batchSize == 0)
    return;
  const MatrixList factors(call, "A", matrix, batchSize), sides(call, "B", side, batchSize);
  for (const Run run : runsOf(factors, sides))
    call.run(LuSolve{factors[run],
                     rowsOf(pivots, run, n),
                     sides[run],
                     {},
                     trans != CUBLAS_OP_N,
                     trans == CUBLAS_OP_C});
}

void invert(Call &call, Given given, int64_t n, Pointer a, int64_t lda, const int *pivots,
            Pointer c, int64_t ldc, int *info, int64_t batchSize) {
  const Tensor matrix = squareOf(call, "A", a, n, "lda", lda, batchSize);
  const Tensor inverse = call.matrix("C", c, n, n, "ldc", ldc);
  if (n == 0 || batchSize == 0)
    return;
  requireNonNull("info", info);
  const MatrixList matrices(call, "A", matrix, batchSize), inverses(call, "C", inverse, batchSize);
  for (const Run run : runsOf(matrices, inverses)) {
    LuSolve op = {matrices[run], rowsOf(pivots, run, n), inverses[run], infoOf(info, run)};
    op.inverts = true;
    if (given == kMatrices) {
      op.factors = call.scratch(a.dtype, op.b.shape);
      op.pivots = call.scratch(DType::Int32, {run.count, n});
      call.run(Copy{matrices[run], op.factors});
      call.run(Lu{op.factors, op.pivots, op.info});
    }
    call.run(op);
  }
}

} // namespace vx::blas
