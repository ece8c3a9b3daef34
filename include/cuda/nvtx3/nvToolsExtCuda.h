/* NVTX's names for the driver API's objects. No profiler listens; see nvToolsExt.h. */
#ifndef __VXCC_NVTOOLSEXTCUDA_H__
#define __VXCC_NVTOOLSEXTCUDA_H__

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static __inline__ void nvtxNameCuDeviceA(CUdevice object, const char *name) {}
static __inline__ void nvtxNameCuDeviceW(CUdevice object, const wchar_t *name) {}
static __inline__ void nvtxNameCuContextA(CUcontext object, const char *name) {}
static __inline__ void nvtxNameCuContextW(CUcontext object, const wchar_t *name) {}
static __inline__ void nvtxNameCuStreamA(CUstream object, const char *name) {}
static __inline__ void nvtxNameCuStreamW(CUstream object, const wchar_t *name) {}
static __inline__ void nvtxNameCuEventA(CUevent object, const char *name) {}
static __inline__ void nvtxNameCuEventW(CUevent object, const wchar_t *name) {}
#pragma GCC diagnostic pop

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
