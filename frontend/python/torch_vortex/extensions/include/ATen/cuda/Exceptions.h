// Checks of the results of CUDA's runtime, its driver and cuBLAS.
#pragma once

#include <ATen/Context.h>
#include <c10/cuda/CUDAException.h>

#include <cublas_v2.h>

namespace at::cuda {

inline void checkBlasStatus(cublasStatus_t status, const char *call) {
  TORCH_CHECK(status == CUBLAS_STATUS_SUCCESS, "CUDA error: ", cublasGetStatusName(status),
              " when calling `", call, "`");
}

inline void checkDriverResult(CUresult result) {
  if (result == CUDA_SUCCESS)
    return;
  const char *reason = nullptr;
  cuGetErrorString(result, &reason);
  TORCH_CHECK(false, "CUDA driver error: ", reason ? reason : "unknown error");
}

} // namespace at::cuda

#define AT_CUDA_CHECK(call) C10_CUDA_CHECK(call)
#define AT_CUDA_DRIVER_CHECK(call) ::at::cuda::checkDriverResult(call)
#define TORCH_CUDABLAS_CHECK(call) ::at::cuda::checkBlasStatus((call), #call)
