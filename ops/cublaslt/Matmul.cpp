// cublasLtMatmul is the operator Gemm, followed by element-wise ones for the epilogue. Those work
// on float32 if the result is narrower, so that it is rounded once.

#include "ops/cublas/Routines.h"
#include "ops/cublaslt/Epilogue.h"
#include "ops/operators/axpby/Axpby.h"
#include "ops/operators/binary/Binary.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/gemm/Gemm.h"
#include "ops/operators/ternary/Ternary.h"

#include <algorithm>

namespace vx::blas::lt {
namespace {

struct Given {
  cublasLtMatrixLayout_t layout;
  const void *data = nullptr;
};

void requireFits(const char *name, const Tensor &matrices, const Dims &shape) {
  if (matrices.shape != shape)
    refuse(name, "has a batch, rows and columns of " + toString(matrices.shape) +
                     " after its operation, but must have " + toString(shape));
}

void requireWritable(const char *name, const Tensor &result) {
  if (result.elements() > 0 && overlapsItself(result))
    refuse(name, "has a batch whose matrices overlap");
}

cublasContext contextFor(cudaStream_t stream, int32_t pointerMode) {
  return {stream,
          {},
          pointerMode == CUBLASLT_POINTER_MODE_DEVICE ? CUBLAS_POINTER_MODE_DEVICE
                                                      : CUBLAS_POINTER_MODE_HOST};
}

class Matmul {
public:
  /// Checks all that does not depend on addresses.
  Matmul(cublasLtMatmulDesc_t descriptor, Given givenA, Given givenB, Given givenC, Given givenD)
      : description(contentsOf<MatmulDescription>("computeDesc", descriptor)),
        a(factorOf("Adesc", givenA.layout, givenA.data, description.transA)),
        b(factorOf("Bdesc", givenB.layout, givenB.data, description.transB)),
        c(factorOf("Cdesc", givenC.layout, givenC.data).matrix),
        d(factorOf("Ddesc", givenD.layout, givenD.data).matrix),
        epilogue(description, a.matrix, b.matrix, d) {
    const int64_t depth = a.matrix.shape[2];
    requireFits("Adesc", a.matrix, {d.shape[0], d.shape[1], depth});
    requireFits("Bdesc", b.matrix, {d.shape[0], depth, d.shape[2]});
    requireFits("Cdesc", c, d.shape);
    requireWritable("Ddesc", d);
    checkDescription();
  }

  void run(const void *alpha, const void *beta, cudaStream_t stream) const {
    if (d.elements() == 0)
      return;
    const cublasContext context = contextFor(stream, description.pointerMode);
    Call call(context);
    const DType dtype = epilogue.changesProduct() || hasVectors() ? widened(d.dtype) : d.dtype;
    const auto [productWeight, addendWeight] = weightsOf(call, alpha, beta, dtype);
    requireReachable("A", a.matrix);
    requireReachable("B", b.matrix);
    if (!isKnownToBe(addendWeight, 0) && (c.data || !addendWeight.isTensor()))
      requireReachable("C", c);
    requireReachable("D", d);
    epilogue.checkMemory();
    if (description.bias && !epilogue.hasBias())
      refuse("BIAS_POINTER", "is set, but the epilogue has no bias");

    const Tensor sum = dtype == d.dtype && !hasVectors() ? d : call.scratchLike(d, dtype);
    compute(call, productWeight, c.data ? addendWeight : 0, sum);
    epilogue.apply(call, sum);
    if (sum.data != d.data)
      call.run(Copy{sum, d});
  }

private:
  bool hasVectors() const { return description.pointerMode > CUBLASLT_POINTER_MODE_DEVICE; }
  DType scaleType() const { return dtypeOf(static_cast<cudaDataType>(description.scaleType)); }

  void checkDescription() const {
    requireUpTo("POINTER_MODE", description.pointerMode,
                CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    if (description.transC != CUBLAS_OP_N || description.fillMode != CUBLAS_FILL_MODE_FULL)
      refuse("TRANSC", "and 'FILL_MODE' must keep their defaults", Code::Unsupported);
    if (std::ranges::any_of(description.for8BitFloats, std::identity()))
      refuse("computeDesc", "has scales for 8-bit floats, which Vortex does not multiply",
             Code::Unsupported);
    requireDType("Cdesc", c.dtype, d.dtype);
    const auto computeType = static_cast<cublasComputeType_t>(description.computeType);
    if (scaleType() != scalarTypeFor(computeType, a.matrix.dtype, b.matrix.dtype, d.dtype))
      refuse("SCALE_TYPE", "does not go with 'COMPUTE_TYPE' and the matrices' types");
  }

  /// alpha and beta, for operators on the dtype.
  std::pair<Operand, Operand> weightsOf(Call &call, const void *alpha, const void *beta,
                                        DType dtype) const {
    const auto scalar = [&](const char *name, const void *value) -> Operand {
      const Operand weight = call.scalar(name, {value, scaleType()}, dtype);
      return weight.isTensor() ? call.converted(weight.tensor, widened(dtype)) : weight;
    };
    const auto vector = [&](const char *name, const void *values, int64_t batchStride) {
      const Tensor column(values, scaleType(), {d.shape[0], d.shape[1], 1}, {batchStride, 1, 0});
      requireReachable(name, column);
      return call.converted(column, dtype);
    };
    if (!hasVectors())
      return {scalar("alpha", alpha), scalar("beta", beta)};
    const Tensor alphas = vector("alpha", alpha, description.alphaBatchStride);
    if (description.pointerMode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR)
      return {alphas, vector("beta", beta, 0)};
    if (description.pointerMode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
      return {alphas, scalar("beta", beta)};
    return {alphas, 0};
  }

  /// sum = alpha * a b + beta * c
  void compute(Call &call, const Operand &alpha, const Operand &beta, const Tensor &sum) const {
    const bool readsC = !isKnownToBe(beta, 0);
    if (hasVectors()) {
      call.run(Gemm{a.matrix, b.matrix, sum, 1, 0, a.isConjugated, b.isConjugated});
      call.run(Binary{Binary::Function::Mul, sum, alpha, sum});
      if (readsC)
        call.run(Ternary{Ternary::Function::AddCMul, sum, beta, call.converted(c, sum.dtype), sum});
      return;
    }
    if (readsC && (c.data != sum.data || c.strides != sum.strides))
      call.run(Copy{c, sum});
    call.run(Gemm{a.matrix, b.matrix, sum, alpha, beta, a.isConjugated, b.isConjugated});
  }

  const MatmulDescription &description;
  Factor a, b;
  Tensor c, d;
  Epilogue epilogue;
};

constexpr cublasLtMatmulHeuristicResult_t kOnlyAlgorithm = {{}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};

void transform(const TransformDescription &description, const void *alpha, Given a,
               const void *beta, Given b, Given c, cudaStream_t stream) {
  requireUpTo("POINTER_MODE", description.pointerMode, CUBLASLT_POINTER_MODE_DEVICE);
  const DType scaleType = dtypeOf(static_cast<cudaDataType>(description.scaleType));
  const Tensor result = factorOf("Cdesc", c.layout, c.data).matrix;
  requireDType("SCALE_TYPE", scaleType, kFloats | kComplexes);
  requireDType("Cdesc", result.dtype, kFloats | kComplexes);
  requireWritable("Cdesc", result);
  requireReachable("C", result);

  const cublasContext context = contextFor(stream, description.pointerMode);
  Call call(context);
  // A term whose weight is zero may be null.
  const auto termOf = [&](const char *name, const char *layoutName, const Operand &weight,
                          Given given, int32_t operation) -> Operand {
    if (isKnownToBe(weight, 0) || (weight.isTensor() && !given.data))
      return 0;
    const Tensor matrices = factorOf(layoutName, given.layout, given.data, operation).matrix;
    requireFits(layoutName, matrices, result.shape);
    requireReachable(name, matrices);
    return call.converted(matrices, scaleType);
  };
  const Operand left = call.scalar("alpha", {alpha, scaleType}, scaleType);
  const Operand right = beta ? call.scalar("beta", {beta, scaleType}, scaleType) : 0;
  const Operand x = termOf("A", "Adesc", left, a, description.transA);
  const Operand y = termOf("B", "Bdesc", right, b, description.transB);
  if (!x.isTensor() && !y.isTensor())
    return call.run(Copy{0, result});
  const Tensor sum = call.scratchLike(result, scaleType);
  call.run(Axpby{left, x, right, y, sum, description.transA == CUBLAS_OP_C,
                 description.transB == CUBLAS_OP_C});
  call.run(Copy{sum, result});
}

} // namespace
} // namespace vx::blas::lt

using namespace vx::blas;
using namespace vx::blas::lt;

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t computeDesc,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                              const void *B, cublasLtMatrixLayout_t Bdesc, const void *beta,
                              const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *, void *,
                              size_t, cudaStream_t stream) {
  return withHandle(__func__, handle, [&] {
    Matmul(computeDesc, {Adesc, A}, {Bdesc, B}, {Cdesc, C}, {Ddesc, D}).run(alpha, beta, stream);
  });
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t computeDesc,
                               cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                               cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                               cublasLtMatmulPreference_t preference, int requestedAlgoCount,
                               cublasLtMatmulHeuristicResult_t results[], int *returnAlgoCount) {
  return withHandle(__func__, handle, [&] {
    requireNonNull("preference", preference);
    requireAtLeast("requestedAlgoCount", requestedAlgoCount, 1);
    requireNonNull("heuristicResultsArray", results);
    requireNonNull("returnAlgoCount", returnAlgoCount);
    *returnAlgoCount = 0;
    const Matmul checked(computeDesc, {Adesc}, {Bdesc}, {Cdesc}, {Ddesc});
    results[0] = kOnlyAlgorithm;
    *returnAlgoCount = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t computeDesc,
                                       cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                       cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                       const cublasLtMatmulAlgo_t *algo,
                                       cublasLtMatmulHeuristicResult_t *result) {
  return withHandle(__func__, handle, [&] {
    requireNonNull("algo", algo);
    requireNonNull("result", result);
    const Matmul checked(computeDesc, {Adesc}, {Bdesc}, {Cdesc}, {Ddesc});
    *result = kOnlyAlgorithm;
  });
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t transformDesc,
                                       const void *alpha, const void *A,
                                       cublasLtMatrixLayout_t Adesc, const void *beta,
                                       const void *B, cublasLtMatrixLayout_t Bdesc, void *C,
                                       cublasLtMatrixLayout_t Cdesc, cudaStream_t stream) {
  return withHandle(__func__, handle, [&] {
    transform(contentsOf<TransformDescription>("transformDesc", transformDesc), alpha, {Adesc, A},
              beta, {Bdesc, B}, {Cdesc, C}, stream);
  });
}
