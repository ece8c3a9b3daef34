// The latest errors of CUDA calls, which a program can read back or be told of.
#pragma once

#include <cuda_runtime_api.h>

namespace vx::cuda {

/// Calls the program's callbacks, so the caller must not hold the runtime's lock.
void logError(cudaError_t error);

/// Tells a tool, unless the error only echoes a kernel's fault or the end of the process.
void noteFailedCall(cudaError_t error, const char *name, bool isLastError);

} // namespace vx::cuda
