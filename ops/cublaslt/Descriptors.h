// What cuBLASLt's opaque descriptors hold. An attribute may be set to anything, and is checked when
// it is used.
#pragma once

#include "ops/cublas/Call.h"

#include <cublasLt.h>

namespace vx::blas::lt {

/// The value of a data type that follows the result's.
inline constexpr int32_t kLikeResult = -1;

struct MatrixLayout {
  int32_t type;
  int32_t order = CUBLASLT_ORDER_COL;
  int64_t rows, columns, leading;
  int32_t batchCount = 1;
  int64_t batchStride = 0;
  int64_t planeOffset = 0;
};

struct MatmulDescription {
  int32_t computeType, scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  int32_t transA = CUBLAS_OP_N, transB = CUBLAS_OP_N, transC = CUBLAS_OP_N;
  int32_t fillMode = CUBLAS_FILL_MODE_FULL;
  int32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int32_t biasType = kLikeResult, auxType = kLikeResult;
  void *bias = nullptr, *aux = nullptr;
  int64_t biasBatchStride = 0, auxLeading = 0, auxBatchStride = 0, alphaBatchStride = 0;
  int32_t coreTarget = 0;
  int8_t accumulatesFast = 0;
  void *for8BitFloats[7] = {}; ///< Their scales and largest values.
};

/// These can be read back, and change nothing.
struct Preference {
  uint32_t searchMode = CUBLASLT_SEARCH_BEST_FIT;
  uint32_t reductionSchemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint64_t workspaceBytes = 0;
  uint32_t alignments[4] = {256, 256, 256, 256};
  float waves = 0;
  uint64_t implementations = UINT64_MAX;
};

struct TransformDescription {
  int32_t scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  int32_t transA = CUBLAS_OP_N, transB = CUBLAS_OP_N;
};

template <class Contents, class Opaque> Contents &contentsOf(const char *name, Opaque *descriptor) {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  requireNonNull(name, descriptor);
  return *reinterpret_cast<Contents *>(descriptor);
}

/// op(matrix) as [batch, rows, columns]. `name` is the layout's.
Factor factorOf(const char *name, cublasLtMatrixLayout_t layout, const void *data,
                int32_t operation = CUBLAS_OP_N);

/// Requires that the device can reach the tensor, if it has elements.
void requireReachable(const char *name, const Tensor &tensor);

template <class Action>
cublasStatus_t withHandle(const char *routine, cublasLtHandle_t handle, Action action) {
  return handle ? kResults.of(routine, action) : refuseNullHandle(routine);
}

} // namespace vx::blas::lt
