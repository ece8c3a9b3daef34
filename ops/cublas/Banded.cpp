// The routines on banded matrices.

#include "ops/cublas/Routines.h"
#include "ops/operators/band/Band.h"
#include "ops/operators/copy/Copy.h"

#include <array>

namespace vx::blas {
namespace {

BandProduct::Form formOf(cublasOperation_t trans) {
  using enum BandProduct::Form;
  requireUpTo("trans", trans, CUBLAS_OP_C);
  return std::array{Plain, Transposed, Adjoint}[trans];
}

Tensor nonZeroStepVector(Call &call, const char *name, Pointer x, int64_t length,
                         const char *stepName, int64_t increment) {
  requireNonZero(stepName, increment);
  return call.vector(name, x, length, increment);
}

/// Adds the weights, and takes BLAS's quick returns.
void multiplyBand(Call &call, BandProduct product, Pointer alpha, Pointer beta) {
  if (product.x.elements() == 0 || product.y.elements() == 0)
    return;
  product.alpha = call.scalar("alpha", alpha, product.y.dtype);
  product.beta = call.scalar("beta", beta, product.y.dtype);
  if (!isKnownToBe(product.alpha, 0) || !isKnownToBe(product.beta, 1))
    call.run(product);
}

BandSolve systemOf(Call &call, Triangular shape, int64_t n, int64_t k, Pointer a, int64_t lda,
                   Pointer x, int64_t incx) {
  requireUpTo("diag", shape.diag, CUBLAS_DIAG_UNIT);
  requireAtLeast("n", n, 0);
  requireAtLeast("k", k, 0);
  return {formOf(shape.trans), call.matrix("A", a, k + 1, n, "lda", lda),
          isUpper(shape.uplo) ? k : 0, nonZeroStepVector(call, "x", x, n, "incx", incx),
          shape.diag == CUBLAS_DIAG_UNIT};
}

} // namespace

void gbmv(Call &call, cublasOperation_t trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
          Pointer alpha, Pointer a, int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y,
          int64_t incy) {
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  requireAtLeast("kl", kl, 0);
  requireAtLeast("ku", ku, 0);
  const bool isPlain = trans == CUBLAS_OP_N;
  multiplyBand(call,
               {formOf(trans), call.matrix("A", a, kl + ku + 1, n, "lda", lda), ku,
                nonZeroStepVector(call, "x", x, isPlain ? n : m, "incx", incx),
                nonZeroStepVector(call, "y", y, isPlain ? m : n, "incy", incy)},
               alpha, beta);
}

void sbmv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, int64_t k, Pointer alpha,
          Pointer a, int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy) {
  requireAtLeast("n", n, 0);
  requireAtLeast("k", k, 0);
  multiplyBand(call,
               {form == kPlain ? BandProduct::Form::Symmetric : BandProduct::Form::Hermitian,
                call.matrix("A", a, k + 1, n, "lda", lda), isUpper(uplo) ? k : 0,
                nonZeroStepVector(call, "x", x, n, "incx", incx),
                nonZeroStepVector(call, "y", y, n, "incy", incy)},
               alpha, beta);
}

void tbmv(Call &call, Triangular shape, int64_t n, int64_t k, Pointer a, int64_t lda, Pointer x,
          int64_t incx) {
  const BandSolve system = systemOf(call, shape, n, k, a, lda, x, incx);
  const Tensor product = call.scratch(x.dtype, {n});
  call.run(BandProduct{system.form, system.band, system.above, system.x, product, 1, 0,
                       system.hasUnitDiagonal});
  call.run(Copy{product, system.x});
}

void tbsv(Call &call, Triangular shape, int64_t n, int64_t k, Pointer a, int64_t lda, Pointer x,
          int64_t incx) {
  call.run(systemOf(call, shape, n, k, a, lda, x, incx));
}

} // namespace vx::blas
