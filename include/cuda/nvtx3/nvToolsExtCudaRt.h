/* NVTX's names for the runtime API's objects. No profiler listens; see nvToolsExt.h. */
#ifndef __VXCC_NVTOOLSEXTCUDART_H__
#define __VXCC_NVTOOLSEXTCUDART_H__

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static __inline__ void nvtxNameCudaDeviceA(int object, const char *name) {}
static __inline__ void nvtxNameCudaDeviceW(int object, const wchar_t *name) {}
static __inline__ void nvtxNameCudaStreamA(cudaStream_t object, const char *name) {}
static __inline__ void nvtxNameCudaStreamW(cudaStream_t object, const wchar_t *name) {}
static __inline__ void nvtxNameCudaEventA(cudaEvent_t object, const char *name) {}
static __inline__ void nvtxNameCudaEventW(cudaEvent_t object, const wchar_t *name) {}
#pragma GCC diagnostic pop

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
