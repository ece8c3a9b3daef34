// QR factorisations and least squares, for lists of matrices. `info` is on the host, and is minus
// the position of a parameter that is wrong.

#include "ops/cublas/MatrixList.h"
#include "ops/cublas/Routines.h"
#include "ops/operators/qr/Qr.h"

#include <algorithm>

namespace vx::blas {
namespace {

void requireAtLeast(const char *name, int64_t value, int64_t least, int *info, int position) {
  *info = value < least ? -position : 0;
  ops::requireAtLeast(name, value, least);
}

} // namespace

void geqrf(Call &call, int64_t m, int64_t n, Pointer a, int64_t lda, Pointer taus, int *info,
           int64_t batchSize) {
  requireNonNull("info", info);
  requireAtLeast("m", m, 0, info, 1);
  requireAtLeast("n", n, 0, info, 2);
  requireAtLeast("lda", lda, std::max<int64_t>(m, 1), info, 4);
  requireAtLeast("batchSize", batchSize, 0, info, 7);
  if (m == 0 || n == 0 || batchSize == 0)
    return;
  const int64_t steps = std::min(m, n);
  const MatrixList matrices(call, "A", call.matrix("A", a, m, n, "lda", lda), batchSize);
  const MatrixList factors(call, "Tau", asColumn(call.vector("Tau", taus, steps, 1)), batchSize);
  call.run(Qr{matrices.read(), Tensor(factors.batch().data, a.dtype, {batchSize, steps}), {}, {}});
  matrices.writeBack();
  factors.writeBack();
}

void gels(Call &call, cublasOperation_t trans, int64_t m, int64_t n, int64_t nrhs, Pointer a,
          int64_t lda, Pointer c, int64_t ldc, int *info, int *zeros, int64_t batchSize) {
  requireNonNull("info", info);
  requireAtLeast("m", m, 0, info, 2);
  requireAtLeast("n", n, 0, info, 3);
  requireAtLeast("nrhs", nrhs, 0, info, 4);
  requireAtLeast("lda", lda, std::max<int64_t>(m, 1), info, 6);
  requireAtLeast("ldc", ldc, std::max<int64_t>(m, 1), info, 8);
  requireAtLeast("batchSize", batchSize, 0, info, 11);
  if (trans != CUBLAS_OP_N || m < n)
    refuse("A", "must not be transposed, or have more columns than rows", Code::Unsupported);
  if (n == 0 || nrhs == 0 || batchSize == 0)
    return;
  const MatrixList matrices(call, "A", call.matrix("A", a, m, n, "lda", lda), batchSize);
  const MatrixList sides(call, "C", call.matrix("C", c, m, nrhs, "ldc", ldc), batchSize);
  call.run(Qr{matrices.read(), call.scratch(a.dtype, {batchSize, n}), sides.read(),
              zeros ? Tensor(zeros, {batchSize}) : Tensor()});
  matrices.writeBack();
  sides.writeBack();
}

} // namespace vx::blas
