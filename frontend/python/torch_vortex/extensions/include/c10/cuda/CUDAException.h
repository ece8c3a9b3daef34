// Turns CUDA's error codes into PyTorch's exceptions.
#pragma once

#include <c10/cuda/CUDAMacros.h>
#include <c10/macros/Macros.h>
#include <c10/util/Exception.h>
#include <c10/util/irange.h>

#include <cuda.h>
#include <cuda_runtime.h>

namespace c10 {

class CUDAError : public Error {
  using Error::Error;
};

namespace cuda {

inline void c10_cuda_check_implementation(int32_t code, const char *file, const char *function,
                                          uint32_t line, bool = true) {
  if (code == cudaSuccess)
    return;
  cudaGetLastError();
  const char *reason = cudaGetErrorString(static_cast<cudaError_t>(code));
  throw AcceleratorError({function, file, line}, code, str("CUDA error: ", reason));
}

inline void warnOfError(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  cudaGetLastError();
  TORCH_WARN("CUDA warning: ", cudaGetErrorString(error));
}

} // namespace cuda
} // namespace c10

#define C10_CUDA_CHECK(call)                                                                       \
  ::c10::cuda::c10_cuda_check_implementation((call), __FILE__, __func__, __LINE__)
#define C10_CUDA_CHECK_WARN(call) ::c10::cuda::warnOfError(call)
#define C10_CUDA_ERROR_HANDLED(call) call
#define C10_CUDA_CLEAR_ERROR() static_cast<void>(cudaGetLastError())
#define C10_CUDA_IGNORE_ERROR(call) ((call) == cudaSuccess ? void() : C10_CUDA_CLEAR_ERROR())
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
