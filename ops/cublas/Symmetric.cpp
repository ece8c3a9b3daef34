// The routines on symmetric and Hermitian matrices. They work on a whole matrix in scratch memory,
// and so get Gemm's speed for at most twice the arithmetic.

#include "ops/cublas/Routines.h"
#include "ops/operators/axpby/Axpby.h"
#include "ops/operators/gemm/Gemm.h"
#include "ops/operators/triangle/Triangle.h"

#include <utility>

namespace vx::blas {
namespace {

Factor mirrored(Call &call, Form form, bool isUpper, const Tensor &triangle) {
  const Tensor whole = call.scratch(triangle.dtype, triangle.shape);
  const auto rest = form == kConjugated ? Triangle::Rest::Hermitian : Triangle::Rest::Symmetric;
  call.run(Triangle{rest, triangle, whole, isUpper});
  return {whole};
}

/// c = alpha * a b' + beta * c in one triangle, where ' transposes and, for a Hermitian c,
/// conjugates.
struct RankUpdate {
  Form form;
  Products products;
  bool isUpper;
  Operand alpha;
  Factor a, b;
  Operand beta;
  Tensor c;
};

void apply(Call &call, const RankUpdate &update) {
  const auto &[form, products, isUpper, alpha, a, b, beta, c] = update;
  const bool isHermitian = form == kConjugated;
  if ((isKnownToBe(alpha, 0) || a.matrix.elements() == 0) && isKnownToBe(beta, 1))
    return;
  Tensor sum = call.scratch(c.dtype, c.shape);
  call.run(Gemm{a.matrix, b.matrix.transposed(0, 1), sum, alpha, 0, a.isConjugated,
                b.isConjugated != isHermitian});
  if (products == kTwoProducts) {
    const Tensor product = std::exchange(sum, call.scratch(c.dtype, c.shape));
    call.run(Axpby{1, product, 1, product.transposed(0, 1), sum, false, isHermitian});
  }
  if (!isKnownToBe(beta, 0))
    call.run(Axpby{1, sum, beta, c, sum});
  if (isHermitian)
    call.run(Triangle{Triangle::Rest::Hermitian, sum, sum, isUpper});
  call.run(Triangle{Triangle::Rest::Unchanged, sum, c, isUpper});
}

void updateByVectors(Call &call, Form form, Products products, cublasFillMode_t uplo, int64_t n,
                     Pointer alpha, Pointer x, int64_t incx, Pointer y, int64_t incy, Pointer a,
                     int64_t lda) {
  const bool upper = isUpper(uplo);
  requireAtLeast("n", n, 0);
  requireNonZero("incx", incx);
  requireNonZero("incy", incy);
  const Tensor matrix = call.matrix("A", a, n, n, "lda", lda);
  if (n == 0)
    return;
  const Factor left = {asColumn(call.vector("x", x, n, incx))};
  const Factor right = {asColumn(call.vector("y", y, n, incy))};
  apply(call,
        {form, products, upper, call.scalar("alpha", alpha, a.dtype), left, right, 1, matrix});
}

} // namespace

void symv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer a,
          int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy) {
  const bool upper = isUpper(uplo);
  requireAtLeast("n", n, 0);
  const Tensor triangle = call.matrix("A", a, n, n, "lda", lda);
  requireNonZero("incx", incx);
  requireNonZero("incy", incy);
  const Factor vector = {asColumn(call.vector("x", x, n, incx))};
  const Tensor result = asColumn(call.vector("y", y, n, incy));
  multiply(call, alpha, mirrored(call, form, upper, triangle), vector, beta, result);
}

void symm(Call &call, Form form, cublasSideMode_t side, cublasFillMode_t uplo, int64_t m, int64_t n,
          Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer beta, Pointer c,
          int64_t ldc) {
  const bool left = isLeft(side);
  const bool upper = isUpper(uplo);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  const Tensor triangle = call.matrix("A", a, left ? m : n, left ? m : n, "lda", lda);
  const Factor general = {call.matrix("B", b, m, n, "ldb", ldb)};
  const Tensor result = call.matrix("C", c, m, n, "ldc", ldc);
  if (result.elements() == 0)
    return;
  const Factor whole = mirrored(call, form, upper, triangle);
  multiply(call, alpha, left ? whole : general, left ? general : whole, beta, result);
}

void syr(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
         int64_t incx, Pointer a, int64_t lda) {
  updateByVectors(call, form, kOneProduct, uplo, n, alpha, x, incx, x, incx, a, lda);
}

void syr2(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
          int64_t incx, Pointer y, int64_t incy, Pointer a, int64_t lda) {
  updateByVectors(call, form, kTwoProducts, uplo, n, alpha, x, incx, y, incy, a, lda);
}

void syrk(Call &call, Form form, Products products, cublasFillMode_t uplo, cublasOperation_t trans,
          int64_t n, int64_t k, Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb,
          Pointer beta, Pointer c, int64_t ldc) {
  const bool upper = isUpper(uplo);
  requireUpTo("trans", trans, CUBLAS_OP_C);
  if (kComplexes.contains(c.dtype) && trans == (form == kPlain ? CUBLAS_OP_C : CUBLAS_OP_T))
    refuse("trans", form == kPlain ? "must not conjugate" : "must conjugate if it transposes");
  requireAtLeast("n", n, 0);
  requireAtLeast("k", k, 0);
  const Factor left = call.factor("A", a, trans, n, k, "lda", lda);
  const Factor right = call.factor("B", b, trans, n, k, "ldb", ldb);
  const Tensor result = call.matrix("C", c, n, n, "ldc", ldc);
  if (n > 0)
    apply(call, {form, products, upper, call.scalar("alpha", alpha, c.dtype), left, right,
                 call.scalar("beta", beta, c.dtype), result});
}

} // namespace vx::blas
