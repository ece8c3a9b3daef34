// Handles and their settings, versions, and the names of statuses.

#include "ops/cublas/Call.h"
#include "ops/framework/Arguments.h"

#include <algorithm>

using namespace vx::blas;

namespace {

struct StatusText {
  cublasStatus_t status;
  const char *name;
  const char *text;
};

#define VX_STATUS(name, text) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text}
constexpr StatusText kStatuses[] = {
    VX_STATUS(SUCCESS, "success"),
    VX_STATUS(NOT_INITIALIZED, "the library was not initialized"),
    VX_STATUS(ALLOC_FAILED, "the resource allocation failed"),
    VX_STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    VX_STATUS(ARCH_MISMATCH,
              "the function requires an architectural feature absent from the device"),
    VX_STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    VX_STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    VX_STATUS(INTERNAL_ERROR, "an internal operation failed"),
    VX_STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    VX_STATUS(LICENSE_ERROR, "the license check failed"),
};
#undef VX_STATUS

StatusText textOf(cublasStatus_t status) {
  constexpr const char *kUnknown = "unrecognized status";
  const auto *row = std::ranges::find(kStatuses, status, &StatusText::status);
  return row != std::end(kStatuses) ? *row : StatusText{status, kUnknown, kUnknown};
}

template <class Action>
cublasStatus_t withHandle(const char *routine, cublasHandle_t handle, Action action) {
  return handle ? conclude(statusOf(routine, action)) : refuseNullHandle(routine);
}

template <class T>
cublasStatus_t get(const char *routine, cublasHandle_t handle, T cublasContext::*setting,
                   const char *name, T *result) {
  return withHandle(routine, handle, [&] {
    requireNonNull(name, result);
    *result = handle->*setting;
  });
}

} // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return conclude(statusOf("cublasCreate", [&] {
    requireNonNull("handle", static_cast<void *>(handle));
    *handle = new cublasContext;
  }));
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return withHandle("cublasDestroy", handle, [&] {
    // Programs rely on the wait that cuBLAS's manual promises here.
    cudaDeviceSynchronize();
    delete handle;
  });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int *version) {
  return conclude(statusOf("cublasGetVersion", [&] {
    requireNonNull("version", version);
    *version = CUBLAS_VERSION;
  }));
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
  return conclude(statusOf("cublasGetProperty", [&] {
    getVersionPart({CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}, type, value);
  }));
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
const char *cublasGetStatusName(cublasStatus_t status) { return textOf(status).name; }
const char *cublasGetStatusString(cublasStatus_t status) { return textOf(status).text; }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return withHandle("cublasSetStream", handle, [&] {
    handle->stream = stream;
    handle->workspace = {};
  });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace,
                                     size_t workspaceSizeInBytes) {
  return withHandle("cublasSetWorkspace", handle, [&] {
    constexpr size_t kAlignment = 256;
    if (workspace)
      requireDeviceMemory("workspace", workspace, kAlignment);
    handle->workspace = {workspace, workspaceSizeInBytes};
  });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return withHandle("cublasSetPointerMode", handle, [&] {
    requireUpTo("mode", mode, CUBLAS_POINTER_MODE_DEVICE);
    handle->pointerMode = mode;
  });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return withHandle("cublasSetMathMode", handle, [&] {
    requireUpTo("mode", mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION,
                CUBLAS_TF32_TENSOR_OP_MATH);
    handle->mathMode = mode;
  });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return withHandle("cublasSetAtomicsMode", handle, [&] {
    requireUpTo("mode", mode, CUBLAS_ATOMICS_ALLOWED);
    handle->atomicsMode = mode;
  });
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int smCountTarget) {
  return withHandle("cublasSetSmCountTarget", handle, [&] {
    requireAtLeast("smCountTarget", smCountTarget, 0);
    handle->coreTarget = smCountTarget;
  });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream) {
  return get("cublasGetStream", handle, &cublasContext::stream, "stream", stream);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return get("cublasGetPointerMode", handle, &cublasContext::pointerMode, "mode", mode);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return get("cublasGetMathMode", handle, &cublasContext::mathMode, "mode", mode);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
  return get("cublasGetAtomicsMode", handle, &cublasContext::atomicsMode, "mode", mode);
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *smCountTarget) {
  return get("cublasGetSmCountTarget", handle, &cublasContext::coreTarget, "smCountTarget",
             smCountTarget);
}
