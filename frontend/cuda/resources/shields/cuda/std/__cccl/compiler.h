// CCCL takes these macros to mean NVIDIA's own front end, so it must not see them as it chooses.
// Once it has chosen Clang, it wants the version from cuda.h.
#pragma clang system_header
#if defined(__CUDACC__) && !defined(CUDA_VERSION)
#define CUDA_VERSION CUDART_VERSION
#endif

// Our NVTX header has the common marks only, and CCCL's own would need all of it.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDACC_RTC__")
#undef __NVCC__
#undef __CUDACC_RTC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__CUDACC_RTC__")
#pragma pop_macro("__NVCC__")
