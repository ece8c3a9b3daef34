/* The runtime's functions for kernels. Each is an overload beside the host's function of its name.
 */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include <cuda_runtime_api.h>

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#ifdef __CUDA__

/* As with nvcc, a call that a kernel reaches stays undefined without -rdc. */
#ifdef __CUDACC_RDC__
#define __VX_IN_KERNELS(name, ...) __device__ name(__VA_ARGS__) __asm__("__vx_" #name)
#else
#define __VX_IN_KERNELS(name, ...) __device__ name(__VA_ARGS__)
#endif

extern "C" {

/* Clang turns <<<...>>> in device code into calls of these two. */
void *__VX_IN_KERNELS(cudaGetParameterBuffer, size_t alignment, size_t size);
cudaError_t __VX_IN_KERNELS(cudaLaunchDevice, void *func, void *parameterBuffer, dim3 gridDim,
                            dim3 blockDim, unsigned int sharedMem = 0, cudaStream_t stream = 0);

void *__VX_IN_KERNELS(cudaGetParameterBufferV2, void *func, dim3 gridDim, dim3 blockDim,
                      unsigned int sharedMem);
cudaError_t __VX_IN_KERNELS(cudaLaunchDeviceV2, void *parameterBuffer, cudaStream_t stream);

cudaError_t __VX_IN_KERNELS(cudaGetLastError, void);
cudaError_t __VX_IN_KERNELS(cudaPeekAtLastError, void);
const char *__VX_IN_KERNELS(cudaGetErrorName, cudaError_t error);
const char *__VX_IN_KERNELS(cudaGetErrorString, cudaError_t error);

cudaError_t __VX_IN_KERNELS(cudaStreamCreateWithFlags, cudaStream_t *stream, unsigned int flags);
cudaError_t __VX_IN_KERNELS(cudaStreamDestroy, cudaStream_t stream);
cudaError_t __VX_IN_KERNELS(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
                            unsigned int flags = 0);
cudaError_t __VX_IN_KERNELS(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned int flags);
cudaError_t __VX_IN_KERNELS(cudaEventRecord, cudaEvent_t event, cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream = 0,
                            unsigned int flags = 0);
cudaError_t __VX_IN_KERNELS(cudaEventDestroy, cudaEvent_t event);

cudaError_t __VX_IN_KERNELS(cudaMalloc, void **devPtr, size_t size);
cudaError_t __VX_IN_KERNELS(cudaFree, void *devPtr);
cudaError_t __VX_IN_KERNELS(cudaMemcpyAsync, void *dst, const void *src, size_t count,
                            cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaMemcpy2DAsync, void *dst, size_t dpitch, const void *src,
                            size_t spitch, size_t width, size_t height, cudaMemcpyKind kind,
                            cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaMemcpy3DAsync, const cudaMemcpy3DParms *params,
                            cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaMemsetAsync, void *devPtr, int value, size_t count,
                            cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaMemset2DAsync, void *devPtr, size_t pitch, int value, size_t width,
                            size_t height, cudaStream_t stream = 0);
cudaError_t __VX_IN_KERNELS(cudaMemset3DAsync, cudaPitchedPtr pitchedDevPtr, int value,
                            cudaExtent extent, cudaStream_t stream = 0);

cudaError_t __VX_IN_KERNELS(cudaRuntimeGetVersion, int *runtimeVersion);
cudaError_t __VX_IN_KERNELS(cudaGetDevice, int *device);
cudaError_t __VX_IN_KERNELS(cudaGetDeviceCount, int *count);
cudaError_t __VX_IN_KERNELS(cudaDeviceGetAttribute, int *value, cudaDeviceAttr attr, int device);
cudaError_t __VX_IN_KERNELS(cudaDeviceGetLimit, size_t *value, cudaLimit limit);
cudaError_t __VX_IN_KERNELS(cudaDeviceGetCacheConfig, cudaFuncCache *cacheConfig);
cudaError_t __VX_IN_KERNELS(cudaDeviceGetSharedMemConfig, cudaSharedMemConfig *config);
cudaError_t __VX_IN_KERNELS(cudaFuncGetAttributes, cudaFuncAttributes *attributes,
                            const void *func);
cudaError_t __VX_IN_KERNELS(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *numBlocks,
                            const void *func, int blockSize, size_t dynamicSMemSize);
cudaError_t __VX_IN_KERNELS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *numBlocks,
                            const void *func, int blockSize, size_t dynamicSMemSize,
                            unsigned int flags);
}

#undef __VX_IN_KERNELS
#endif

#endif
