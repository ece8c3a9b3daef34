// The state behind cublas.h: one handle for the process, and each thread's latest error.

#include "ops/cublas/Call.h"
#include "ops/framework/Arguments.h"

#include <cublas.h>

#include <cctype>
#include <utility>

using namespace vx::blas;

namespace {

cublasContext onlyHandle;
thread_local cublasStatus latestError = CUBLAS_STATUS_SUCCESS;

} // namespace

cublasStatus cublasInit() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                     : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus cublasShutdown() {
  cudaDeviceSynchronize();
  onlyHandle = {};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasAlloc(int n, int elemSize, void **pointer) {
  return conclude(statusOf("cublasAlloc", [&] {
    requireAtLeast("n", n, 1);
    requireAtLeast("elemSize", elemSize, 1);
    requireNonNull("pointer", static_cast<void *>(pointer));
    requireSuccess(cudaMalloc(pointer, static_cast<size_t>(n) * elemSize));
  }));
}

cublasStatus cublasFree(void *pointer) {
  return conclude(statusOf("cublasFree", [&] { requireSuccess(cudaFree(pointer)); }));
}

cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(&onlyHandle, stream);
}

cublasStatus cublasGetError() { return std::exchange(latestError, CUBLAS_STATUS_SUCCESS); }

cublasHandle_t __vxLegacyHandle() { return &onlyHandle; }

void __vxLegacyNote(cublasStatus status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    latestError = status;
}

int __vxLegacyOption(char letter, const char *capitals) {
  const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return static_cast<int>(std::string_view(capitals).find(capital));
}
