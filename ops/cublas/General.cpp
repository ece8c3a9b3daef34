// The routines on general matrices. All the products are the operator Gemm with other strides.

#include "ops/cublas/Routines.h"
#include "ops/framework/Arguments.h"
#include "ops/operators/axpby/Axpby.h"
#include "ops/operators/binary/Binary.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/gemm/Gemm.h"

#include <algorithm>

namespace vx::blas {
namespace {

struct TypeCombination {
  DType compute; ///< The precision that the compute type names.
  DType factors;
  DType result;
  DType scalars;
};

constexpr TypeCombination kGemmExTypes[] = {
    {DType::Float16, DType::Float16, DType::Float16, DType::Float16},
    {DType::Int32, DType::Int8, DType::Int32, DType::Int32},
    {DType::Float32, DType::Int8, DType::Float32, DType::Float32},
    {DType::Float32, DType::Float16, DType::Float16, DType::Float32},
    {DType::Float32, DType::Float16, DType::Float32, DType::Float32},
    {DType::Float32, DType::BFloat16, DType::BFloat16, DType::Float32},
    {DType::Float32, DType::BFloat16, DType::Float32, DType::Float32},
    {DType::Float32, DType::Float32, DType::Float32, DType::Float32},
    {DType::Float32, DType::Complex64, DType::Complex64, DType::Complex64},
    {DType::Float64, DType::Float64, DType::Float64, DType::Float64},
    {DType::Float64, DType::Complex128, DType::Complex128, DType::Complex128},
};

constexpr std::pair<cublasComputeType_t, DType> kPrecisions[] = {
    {CUBLAS_COMPUTE_16F, DType::Float16},           {CUBLAS_COMPUTE_16F_PEDANTIC, DType::Float16},
    {CUBLAS_COMPUTE_32F, DType::Float32},           {CUBLAS_COMPUTE_32F_PEDANTIC, DType::Float32},
    {CUBLAS_COMPUTE_32F_FAST_16F, DType::Float32},  {CUBLAS_COMPUTE_32F_FAST_16BF, DType::Float32},
    {CUBLAS_COMPUTE_32F_FAST_TF32, DType::Float32}, {CUBLAS_COMPUTE_64F, DType::Float64},
    {CUBLAS_COMPUTE_64F_PEDANTIC, DType::Float64},  {CUBLAS_COMPUTE_32I, DType::Int32},
    {CUBLAS_COMPUTE_32I_PEDANTIC, DType::Int32},
};

DType precisionOf(cublasComputeType_t computeType) {
  for (const auto &[type, precision] : kPrecisions)
    if (type == computeType)
      return precision;
  // Before cuBLAS 11 the parameter was a cudaDataType, and those numbers still work.
  return realPartOf(dtypeOf(static_cast<cudaDataType>(computeType)));
}

void requireOperation(const char *name, cublasOperation_t operation) {
  requireUpTo(name, operation, CUBLAS_OP_C);
}

} // namespace

DType scalarTypeFor(cublasComputeType_t computeType, DType a, DType b, DType c) {
  const DType compute = precisionOf(computeType);
  for (const TypeCombination &row : kGemmExTypes)
    if (row.compute == compute && row.factors == a && row.factors == b && row.result == c)
      return row.scalars;
  refuse("computeType",
         std::string("(") + nameOf(compute) + ") does not go with 'Atype' (" + nameOf(a) +
             "), 'Btype' (" + nameOf(b) + ") and 'Ctype' (" + nameOf(c) + ")",
         Code::Unsupported);
}

void multiply(Call &call, Pointer alpha, Factor a, Factor b, Pointer beta, Tensor c,
              const Batch &batch) {
  requireAtLeast("batchCount", batch.count, 0);
  if (c.elements() == 0 || batch.count == 0)
    return;
  Gemm product = {a.matrix,
                  b.matrix,
                  c,
                  call.scalar("alpha", alpha, c.dtype),
                  call.scalar("beta", beta, c.dtype),
                  a.isConjugated,
                  b.isConjugated};
  // Factors that are not read may be null.
  const bool readsFactors = !isKnownToBe(product.alpha, 0) && a.matrix.shape[1] > 0;
  if (!readsFactors && isKnownToBe(product.beta, 1))
    return;
  if (!readsFactors)
    product.a.shape[1] = product.b.shape[0] = 0;

  if (batch.isListed) {
    const auto listOf = [&](const Tensor &matrix) {
      return Tensor(matrix.data, DType::Int64, {batch.count});
    };
    return call.run(GemmOnLists{product, listOf(product.a), listOf(product.b), listOf(c)});
  }
  product.a = repeated(product.a, batch.strides[0] ? batch.count : 1, batch.strides[0]);
  product.b = repeated(product.b, batch.strides[1] ? batch.count : 1, batch.strides[1]);
  product.c = repeated(c, batch.count, batch.strides[2]);
  if (batch.count > 1 && overlapsItself(product.c))
    refuse(batch.resultStrideName,
           "is " + std::to_string(batch.strides[2]) + ", so the batch's results overlap");
  call.run(product);
}

void gemv(Call &call, cublasOperation_t trans, int64_t m, int64_t n, Pointer alpha, Pointer a,
          int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy,
          Batch batch) {
  requireOperation("trans", trans);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  if (m == 0 || n == 0)
    return;
  const auto [rows, columns] = trans == CUBLAS_OP_N ? std::pair(m, n) : std::pair(n, m);
  const Factor matrix = call.factor("A", a, trans, rows, columns, "lda", lda);
  requireNonZero("incy", incy);
  if (batch.isListed && (incx < 0 || incy < 0))
    refuse(incx < 0 ? "incx" : "incy", "must be positive for a list", Code::Unsupported);
  batch.resultStrideName = "stridey";
  multiply(call, alpha, matrix, {asColumn(call.vector("x", x, columns, incx))}, beta,
           asColumn(call.vector("y", y, rows, incy)), batch);
}

void ger(Call &call, Form form, int64_t m, int64_t n, Pointer alpha, Pointer x, int64_t incx,
         Pointer y, int64_t incy, Pointer a, int64_t lda) {
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  requireNonZero("incx", incx);
  requireNonZero("incy", incy);
  const Tensor matrix = call.matrix("A", a, m, n, "lda", lda);
  if (matrix.elements() == 0)
    return;
  call.run(Gemm{.a = asColumn(call.vector("x", x, m, incx)),
                .b = asColumn(call.vector("y", y, n, incy)).transposed(0, 1),
                .c = matrix,
                .alpha = call.scalar("alpha", alpha, a.dtype),
                .beta = 1,
                .conjugateB = form == kConjugated});
}

void gemm(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          int64_t k, Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer beta,
          Pointer c, int64_t ldc, Batch batch) {
  requireOperation("transa", transa);
  requireOperation("transb", transb);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  requireAtLeast("k", k, 0);
  const Factor left = call.factor("A", a, transa, m, k, "lda", lda);
  const Factor right = call.factor("B", b, transb, k, n, "ldb", ldb);
  multiply(call, alpha, left, right, beta, call.matrix("C", c, m, n, "ldc", ldc), batch);
}

void gemmEx(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
            int64_t k, const void *alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb,
            const void *beta, Pointer c, int64_t ldc, Batch batch, cublasComputeType_t computeType,
            cublasGemmAlgo_t algo) {
  const bool isAlgorithm =
      (algo >= CUBLAS_GEMM_DEFAULT && algo <= CUBLAS_GEMM_ALGO23) ||
      (algo >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algo <= CUBLAS_GEMM_ALGO15_TENSOR_OP);
  if (!isAlgorithm)
    refuse("algo", noneOfItsValues(algo));
  const DType scalars = scalarTypeFor(computeType, a.dtype, b.dtype, c.dtype);
  gemm(call, transa, transb, m, n, k, {alpha, scalars}, a, lda, b, ldb, {beta, scalars}, c, ldc,
       batch);
}

template <class Int>
void gemmGrouped(Call &call, Groups<Int> groups, int64_t count, const void *alpha, Pointer a,
                 Pointer b, const void *beta, Pointer c, cublasComputeType_t computeType) {
  requireAtLeast("groupCount", count, 0);
  const auto &[transa, transb, m, n, k, lda, ldb, ldc, size] = groups;
  if (count > 0 && !(transa && transb && m && n && k && lda && ldb && ldc && size && alpha && beta))
    refuse("groupCount", "is not 0, so no array of the groups may be null");
  const DType scalars = scalarTypeFor(computeType, a.dtype, b.dtype, c.dtype);

  // A first round with empty batches checks every group before anything is written.
  for (const bool computes : {false, true}) {
    int64_t first = 0;
    for (int64_t group = 0; group < count; first += size[group++]) {
      requireAtLeast("groupSize", size[group], 0);
      const auto weight = [&](const void *array) {
        return Pointer(static_cast<const char *>(array) + group * sizeOf(scalars), scalars);
      };
      const auto list = [&](Pointer all) {
        return Pointer(static_cast<void *>(static_cast<void **>(all.data) + first), all.dtype);
      };
      gemm(call, transa[group], transb[group], m[group], n[group], k[group], weight(alpha), list(a),
           lda[group], list(b), ldb[group], weight(beta), list(c), ldc[group],
           listed(computes ? size[group] : 0));
    }
  }
}

template void gemmGrouped(Call &, Groups<int>, int64_t, const void *, Pointer, Pointer,
                          const void *, Pointer, cublasComputeType_t);
template void gemmGrouped(Call &, Groups<int64_t>, int64_t, const void *, Pointer, Pointer,
                          const void *, Pointer, cublasComputeType_t);

void geam(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          Pointer alpha, Pointer a, int64_t lda, Pointer beta, Pointer b, int64_t ldb, Pointer c,
          int64_t ldc) {
  requireOperation("transa", transa);
  requireOperation("transb", transb);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  const Factor left = call.factor("A", a, transa, m, n, "lda", lda);
  const Factor right = call.factor("B", b, transb, m, n, "ldb", ldb);
  const Tensor result = call.matrix("C", c, m, n, "ldc", ldc);
  if (result.elements() == 0)
    return;
  if (a.data == c.data && (transa != CUBLAS_OP_N || lda != ldc))
    refuse("C", "is also 'A', which then must not be transposed or have another leading dimension");
  if (b.data == c.data && (transb != CUBLAS_OP_N || ldb != ldc))
    refuse("C", "is also 'B', which then must not be transposed or have another leading dimension");

  // A term whose weight is zero may be null.
  const auto termOf = [&](const Operand &weight, const Tensor &matrix) {
    return isKnownToBe(weight, 0) || (weight.isTensor() && !matrix.data) ? Operand(0) : matrix;
  };
  const Operand leftWeight = call.scalar("alpha", alpha, c.dtype);
  const Operand rightWeight = call.scalar("beta", beta, c.dtype);
  const Operand x = termOf(leftWeight, left.matrix);
  const Operand y = termOf(rightWeight, right.matrix);
  if (!x.isTensor() && !y.isTensor())
    return call.run(Copy{0, result});
  call.run(Axpby{leftWeight, x, rightWeight, y, result, left.isConjugated, right.isConjugated});
}

void dgmm(Call &call, cublasSideMode_t side, int64_t m, int64_t n, Pointer a, int64_t lda,
          Pointer x, int64_t incx, Pointer c, int64_t ldc) {
  const bool scalesRows = isLeft(side);
  requireAtLeast("m", m, 0);
  requireAtLeast("n", n, 0);
  const Tensor matrix = call.matrix("A", a, m, n, "lda", lda);
  const Tensor result = call.matrix("C", c, m, n, "ldc", ldc);
  const Tensor diagonal = call.vector("x", x, scalesRows ? m : n, incx);
  call.run(
      Binary{Binary::Function::Mul, matrix, scalesRows ? asColumn(diagonal) : diagonal, result});
}

} // namespace vx::blas
