// What the parts of CUDA's runtime for kernels share. include/cuda/cuda_device_runtime_api.h
// declares their functions, each of which has the prefix __vx_ here.
#pragma once

#include "isa/image/LaunchList.h"
#include "runtime/device/Library.h"

#include <cuda_device_runtime_api.h>

extern "C" {
/// Null under upstream's rules.
vx::isa::LaunchList *__vx_launch_list();

void *__vx_cudaGetParameterBuffer(size_t alignment, size_t size);
cudaError_t __vx_cudaLaunchDevice(void *func, void *parameterBuffer, dim3 gridDim, dim3 blockDim,
                                  unsigned sharedMem, cudaStream_t stream);
cudaError_t __vx_cudaPeekAtLastError();
}

namespace vx::device {

struct ThreadState {
  uint16_t error : 15;
  /// Whether its next launches can share the place of an earlier one; see isa/image/LaunchList.h.
  uint16_t hasPlace : 1;
};

ThreadState readThreadState(const isa::LaunchList &list);
void writeThreadState(isa::LaunchList &list, ThreadState state);

/// Makes it the thread's last error, and returns it.
cudaError_t fail(cudaError_t error);

VX_INLINE cudaError_t succeedIf(bool isValid) {
  return isValid ? cudaSuccess : fail(cudaErrorInvalidValue);
}

/// Whether work can be put in it.
bool isStream(cudaStream_t stream);

/// Null unless `func` is a kernel of this image.
const isa::KernelFacts *findKernel(const void *func);

} // namespace vx::device
