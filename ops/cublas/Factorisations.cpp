// The batched routines that follow LAPACK: getrf, getrs, getri and matinv.

#include "ops/cublas/MatrixList.h"
#include "ops/cublas/Routines.h"
#include "ops/operators/lu/Lu.h"

namespace vx::blas {
namespace {

/// Absent if `pivots` is null.
Tensor pivotsOf(const int *pivots, int64_t batchSize, int64_t n) {
  return pivots ? Tensor(pivots, {batchSize, n}) : Tensor();
}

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
  call.run(Lu{matrices.read(), pivotsOf(pivots, batchSize, n), Tensor(info, {batchSize})});
  matrices.writeBack();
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
  call.run(LuSolve{.factors = factors.read(),
                   .pivots = pivotsOf(pivots, batchSize, n),
                   .b = sides.read(),
                   .info = {},
                   .transposed = trans != CUBLAS_OP_N,
                   .conjugated = trans == CUBLAS_OP_C});
  sides.writeBack();
}

void invert(Call &call, Given given, int64_t n, Pointer a, int64_t lda, const int *pivots,
            Pointer c, int64_t ldc, int *info, int64_t batchSize) {
  const Tensor matrix = squareOf(call, "A", a, n, "lda", lda, batchSize);
  const Tensor inverse = call.matrix("C", c, n, n, "ldc", ldc);
  if (n == 0 || batchSize == 0)
    return;
  requireNonNull("info", info);
  const MatrixList matrices(call, "A", matrix, batchSize), inverses(call, "C", inverse, batchSize);
  LuSolve op = {matrices.read(), pivotsOf(pivots, batchSize, n), inverses.batch(),
                Tensor(info, {batchSize})};
  op.inverts = true;
  if (given == kMatrices) {
    op.pivots = call.scratch(DType::Int32, {batchSize, n});
    call.run(Lu{op.factors, op.pivots, op.info});
  }
  call.run(op);
  inverses.writeBack();
}

} // namespace vx::blas
