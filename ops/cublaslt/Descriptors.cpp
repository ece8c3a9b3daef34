// cuBLASLt's handles and descriptors.

#include "ops/cublaslt/Descriptors.h"

#include <algorithm>
#include <span>

namespace vx::blas::lt {
namespace {

struct Attribute {
  int name;
  size_t offset, bytes;
};

#define VX_ATTRIBUTE(Contents, name, member)                                                       \
  {CUBLASLT_##name, offsetof(Contents, member), sizeof(Contents::member)}

#define VX_ROW(name, member) VX_ATTRIBUTE(MatrixLayout, MATRIX_LAYOUT_##name, member)
constexpr Attribute kOfMatrixLayout[] = {
    VX_ROW(TYPE, type),
    VX_ROW(ORDER, order),
    VX_ROW(ROWS, rows),
    VX_ROW(COLS, columns),
    VX_ROW(LD, leading),
    VX_ROW(BATCH_COUNT, batchCount),
    VX_ROW(STRIDED_BATCH_OFFSET, batchStride),
    VX_ROW(PLANE_OFFSET, planeOffset),
};
#undef VX_ROW

#define VX_ROW(name, member) VX_ATTRIBUTE(MatmulDescription, MATMUL_DESC_##name, member)
constexpr Attribute kOfMatmulDescription[] = {
    VX_ROW(COMPUTE_TYPE, computeType),
    VX_ROW(SCALE_TYPE, scaleType),
    VX_ROW(POINTER_MODE, pointerMode),
    VX_ROW(TRANSA, transA),
    VX_ROW(TRANSB, transB),
    VX_ROW(TRANSC, transC),
    VX_ROW(FILL_MODE, fillMode),
    VX_ROW(EPILOGUE, epilogue),
    VX_ROW(BIAS_POINTER, bias),
    VX_ROW(BIAS_BATCH_STRIDE, biasBatchStride),
    VX_ROW(BIAS_DATA_TYPE, biasType),
    VX_ROW(EPILOGUE_AUX_POINTER, aux),
    VX_ROW(EPILOGUE_AUX_LD, auxLeading),
    VX_ROW(EPILOGUE_AUX_BATCH_STRIDE, auxBatchStride),
    VX_ROW(EPILOGUE_AUX_DATA_TYPE, auxType),
    VX_ROW(ALPHA_VECTOR_BATCH_STRIDE, alphaBatchStride),
    VX_ROW(SM_COUNT_TARGET, coreTarget),
    VX_ROW(FAST_ACCUM, accumulatesFast),
    VX_ROW(A_SCALE_POINTER, for8BitFloats[0]),
    VX_ROW(B_SCALE_POINTER, for8BitFloats[1]),
    VX_ROW(C_SCALE_POINTER, for8BitFloats[2]),
    VX_ROW(D_SCALE_POINTER, for8BitFloats[3]),
    VX_ROW(AMAX_D_POINTER, for8BitFloats[4]),
    VX_ROW(EPILOGUE_AUX_SCALE_POINTER, for8BitFloats[5]),
    VX_ROW(EPILOGUE_AUX_AMAX_POINTER, for8BitFloats[6]),
};
#undef VX_ROW

#define VX_ROW(name, member) VX_ATTRIBUTE(Preference, MATMUL_PREF_##name, member)
constexpr Attribute kOfPreference[] = {
    VX_ROW(SEARCH_MODE, searchMode),
    VX_ROW(MAX_WORKSPACE_BYTES, workspaceBytes),
    VX_ROW(REDUCTION_SCHEME_MASK, reductionSchemes),
    VX_ROW(MIN_ALIGNMENT_A_BYTES, alignments[0]),
    VX_ROW(MIN_ALIGNMENT_B_BYTES, alignments[1]),
    VX_ROW(MIN_ALIGNMENT_C_BYTES, alignments[2]),
    VX_ROW(MIN_ALIGNMENT_D_BYTES, alignments[3]),
    VX_ROW(MAX_WAVES_COUNT, waves),
    VX_ROW(IMPL_MASK, implementations),
};
#undef VX_ROW

#define VX_ROW(name, member)                                                                       \
  VX_ATTRIBUTE(TransformDescription, MATRIX_TRANSFORM_DESC_##name, member)
constexpr Attribute kOfTransformDescription[] = {
    VX_ROW(SCALE_TYPE, scaleType),
    VX_ROW(POINTER_MODE, pointerMode),
    VX_ROW(TRANSA, transA),
    VX_ROW(TRANSB, transB),
};
#undef VX_ROW

std::span<char> bytesOf(std::span<const Attribute> table, void *descriptor, int name) {
  requireNonNull("descriptor", descriptor);
  const auto row = std::ranges::find(table, name, &Attribute::name);
  if (row == table.end())
    refuse("attr", noneOfItsValues(name));
  return {static_cast<char *>(descriptor) + row->offset, row->bytes};
}

void requireBuffer(const void *buffer, size_t bytes, size_t expected) {
  requireNonNull("buf", buffer);
  if (bytes != expected)
    refuse("sizeInBytes",
           "is " + std::to_string(bytes) + ", but the attribute has " + std::to_string(expected));
}

void set(std::span<char> attribute, const void *buffer, size_t bytes) {
  requireBuffer(buffer, bytes, attribute.size());
  std::memcpy(attribute.data(), buffer, bytes);
}

/// With no bytes, it only asks for the size.
void get(std::span<char> attribute, void *buffer, size_t bytes, size_t *written) {
  if (bytes == 0) {
    requireNonNull("sizeWritten", written);
  } else {
    requireBuffer(buffer, bytes, attribute.size());
    std::memcpy(buffer, attribute.data(), bytes);
  }
  if (written)
    *written = attribute.size();
}

template <class Opaque, class Contents>
cublasStatus_t initialise(const char *routine, Opaque *descriptor, const Contents &contents) {
  return kResults.of(
      routine, [&] { new (&contentsOf<Contents>("descriptor", descriptor)) Contents(contents); });
}

template <class Opaque, class Contents>
cublasStatus_t create(const char *routine, Opaque **descriptor, const Contents &contents) {
  const cublasStatus_t status = kResults.of(routine, [&] {
    requireNonNull("descriptor", static_cast<void *>(descriptor));
    *descriptor = new Opaque;
  });
  return status == CUBLAS_STATUS_SUCCESS ? initialise(routine, *descriptor, contents) : status;
}

MatrixLayout layoutOf(cudaDataType type, uint64_t rows, uint64_t columns, int64_t leading) {
  return {.type = type,
          .rows = static_cast<int64_t>(rows),
          .columns = static_cast<int64_t>(columns),
          .leading = leading};
}

} // namespace

Factor factorOf(const char *name, cublasLtMatrixLayout_t layout, const void *data,
                int32_t operation) {
  const auto &[type, order, rows, columns, leading, batchCount, batchStride, planeOffset] =
      contentsOf<MatrixLayout>(name, layout);
  const DType dtype = dtypeOf(static_cast<cudaDataType>(type));
  const bool isByRows = order == CUBLASLT_ORDER_ROW;
  if (dtype == DType::None || planeOffset != 0)
    refuse(name, "has a type that Vortex does not multiply", Code::Unsupported);
  if (!isByRows && order != CUBLASLT_ORDER_COL)
    refuse(name, "has an order other than by rows or by columns", Code::Unsupported);
  if (rows < 0 || columns < 0 || batchCount < 0)
    refuse(name, "has a negative size");
  if (leading < (isByRows ? columns : rows))
    refuse(name, "has a leading dimension of " + std::to_string(leading) + ", which is too small");
  requireUpTo("the operation", operation, CUBLAS_OP_C);

  const Tensor matrices(data, dtype, {batchCount, rows, columns},
                        {batchStride, isByRows ? leading : 1, isByRows ? 1 : leading});
  return {operation == CUBLAS_OP_N ? matrices : matrices.transposed(1, 2),
          operation == CUBLAS_OP_C};
}

void requireReachable(const char *name, const Tensor &tensor) {
  if (tensor.isPresent() && tensor.elements() > 0)
    requireDeviceMemory(name, tensor.data, sizeOf(realPartOf(tensor.dtype)));
}

} // namespace vx::blas::lt

using namespace vx::blas;
using namespace vx::blas::lt;

struct cublasLtContext {};

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return kResults.of(__func__, [&] {
    requireNonNull("handle", static_cast<void *>(handle));
    *handle = new cublasLtContext;
  });
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return withHandle(__func__, handle, [&] {
    cudaDeviceSynchronize();
    delete handle;
  });
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
const char *cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value) {
  return cublasGetProperty(type, value);
}

/// `contents` is the descriptor's first value, made of the parameters that follow it.
#define VX_DESCRIPTOR(name, AttributeName, table, contents, ...)                                   \
  cublasStatus_t name##Create(name##_t *descriptor __VA_OPT__(, ) __VA_ARGS__) {                   \
    return create(__func__, descriptor, contents);                                                 \
  }                                                                                                \
  cublasStatus_t name##Init(name##_t descriptor __VA_OPT__(, ) __VA_ARGS__) {                      \
    return initialise(__func__, descriptor, contents);                                             \
  }                                                                                                \
  cublasStatus_t name##Destroy(name##_t descriptor) {                                              \
    delete descriptor;                                                                             \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t name##SetAttribute(name##_t descriptor, AttributeName attr, const void *buf,      \
                                    size_t sizeInBytes) {                                          \
    return kResults.of(__func__,                                                                   \
                       [&] { set(bytesOf(table, descriptor, attr), buf, sizeInBytes); });          \
  }                                                                                                \
  cublasStatus_t name##GetAttribute(name##_t descriptor, AttributeName attr, void *buf,            \
                                    size_t sizeInBytes, size_t *sizeWritten) {                     \
    return kResults.of(                                                                            \
        __func__, [&] { get(bytesOf(table, descriptor, attr), buf, sizeInBytes, sizeWritten); });  \
  }

VX_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, kOfMatrixLayout,
              layoutOf(type, rows, cols, ld), cudaDataType type, uint64_t rows, uint64_t cols,
              int64_t ld)
VX_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, kOfMatmulDescription,
              (MatmulDescription{computeType, scaleType}), cublasComputeType_t computeType,
              cudaDataType scaleType)
VX_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, kOfPreference,
              Preference{})
VX_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
              kOfTransformDescription, TransformDescription{scaleType}, cudaDataType scaleType)
