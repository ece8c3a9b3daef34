/* Occupancy from a description of a device and a kernel, without the runtime. It follows Vortex's
 * rules, by which every warp has its own registers, so those never limit. */
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__

#include <limits.h>
#include <stddef.h>

typedef enum cudaOccError_enum {
  CUDA_OCC_SUCCESS = 0,
  CUDA_OCC_ERROR_INVALID_INPUT = 1,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE = 2
} cudaOccError;

typedef enum cudaOccLimitingFactors_enum {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8
} cudaOccLimitingFactors;

typedef enum cudaOccCacheConfig_enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

typedef enum cudaOccFuncShmemConfig_enum {
  FUNC_SHMEM_LIMIT_DEFAULT,
  FUNC_SHMEM_LIMIT_OPTIN
} cudaOccFuncShmemConfig;

typedef enum cudaOccPartitionedGCConfig_enum {
  PARTITIONED_GC_OFF,
  PARTITIONED_GC_ON,
  PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;

typedef struct cudaOccDeviceProp {
  int computeMajor, computeMinor;
  int maxThreadsPerBlock, maxThreadsPerMultiprocessor;
  int regsPerBlock, regsPerMultiprocessor;
  int warpSize;
  size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
  int numSms;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;

#ifdef __cplusplus
  cudaOccDeviceProp() = default;
  /* From a cudaDeviceProp. */
  template <class _Device> cudaOccDeviceProp(const _Device &__from) {
    computeMajor = __from.major;
    computeMinor = __from.minor;
    maxThreadsPerBlock = __from.maxThreadsPerBlock;
    maxThreadsPerMultiprocessor = __from.maxThreadsPerMultiProcessor;
    regsPerBlock = __from.regsPerBlock;
    regsPerMultiprocessor = __from.regsPerMultiprocessor;
    warpSize = __from.warpSize;
    sharedMemPerBlock = __from.sharedMemPerBlock;
    sharedMemPerMultiprocessor = __from.sharedMemPerMultiprocessor;
    numSms = __from.multiProcessorCount;
    sharedMemPerBlockOptin = __from.sharedMemPerBlockOptin;
    reservedSharedMemPerBlock = __from.reservedSharedMemPerBlock;
  }
#endif
} cudaOccDeviceProp;

#ifdef __cplusplus
#define __VX_INITIALLY(value) = value
#else
#define __VX_INITIALLY(value)
#endif

typedef struct cudaOccFuncAttributes {
  int maxThreadsPerBlock __VX_INITIALLY(0);
  int numRegs __VX_INITIALLY(0);
  size_t sharedSizeBytes __VX_INITIALLY(0);
  cudaOccPartitionedGCConfig partitionedGCConfig __VX_INITIALLY(PARTITIONED_GC_OFF);
  cudaOccFuncShmemConfig shmemLimitConfig __VX_INITIALLY(FUNC_SHMEM_LIMIT_DEFAULT);
  size_t maxDynamicSharedSizeBytes __VX_INITIALLY(0);
  int numBlockBarriers __VX_INITIALLY(0);

#ifdef __cplusplus
  cudaOccFuncAttributes() = default;
  /* From a cudaFuncAttributes. */
  template <class _Kernel> cudaOccFuncAttributes(const _Kernel &__from) {
    maxThreadsPerBlock = __from.maxThreadsPerBlock;
    numRegs = __from.numRegs;
    sharedSizeBytes = __from.sharedSizeBytes;
    shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    maxDynamicSharedSizeBytes = __from.maxDynamicSharedSizeBytes;
  }
#endif
} cudaOccFuncAttributes;

/* Neither changes the result. */
typedef struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig __VX_INITIALLY(CACHE_PREFER_NONE);
  int carveoutConfig __VX_INITIALLY(-1);
} cudaOccDeviceState;

#undef __VX_INITIALLY

typedef struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned int limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks;
  int allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

static __inline__ cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(
    cudaOccResult *result, const cudaOccDeviceProp *device, const cudaOccFuncAttributes *kernel,
    const cudaOccDeviceState *state, int blockSize, size_t dynamicBytes) {
  const size_t sharedUnit = 128;
  if (!result || !device || !kernel || !state || blockSize <= 0 || device->warpSize <= 0)
    return CUDA_OCC_ERROR_INVALID_INPUT;

  const int warps = (blockSize - 1) / device->warpSize + 1;
  result->blockLimitBlocks = device->maxThreadsPerMultiprocessor / device->warpSize;
  result->blockLimitWarps =
      blockSize > device->maxThreadsPerBlock ? 0 : result->blockLimitBlocks / warps;
  result->blockLimitRegs = INT_MAX;
  result->allocatedRegistersPerBlock = warps * device->warpSize * kernel->numRegs;
  result->partitionedGCConfig = PARTITIONED_GC_OFF;

  const size_t wanted = kernel->sharedSizeBytes + dynamicBytes;
  const size_t allowed = kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN
                             ? kernel->sharedSizeBytes + kernel->maxDynamicSharedSizeBytes
                             : device->sharedMemPerBlock;
  const size_t shared = (wanted + sharedUnit - 1) / sharedUnit * sharedUnit;
  result->allocatedSharedMemPerBlock = shared;
  result->blockLimitSharedMem =
      shared ? (int)(device->sharedMemPerMultiprocessor / shared) : INT_MAX;
  if (dynamicBytes > allowed || wanted > allowed)
    result->blockLimitSharedMem = 0;

  const int blocks = result->blockLimitWarps < result->blockLimitSharedMem
                         ? result->blockLimitWarps
                         : result->blockLimitSharedMem;
  result->activeBlocksPerMultiprocessor = blocks;
  result->limitingFactors = (blocks == result->blockLimitWarps ? OCC_LIMIT_WARPS : 0) |
                            (blocks == result->blockLimitSharedMem ? OCC_LIMIT_SHARED_MEMORY : 0) |
                            (blocks == result->blockLimitBlocks ? OCC_LIMIT_BLOCKS : 0);
  return CUDA_OCC_SUCCESS;
}

/* The largest block size with which the most threads are resident. `sharedBytesOf`, unless it is
 * null, takes the place of `dynamicBytes`. */
static __inline__ cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int *minGridSize, int *blockSize, const cudaOccDeviceProp *device,
    const cudaOccFuncAttributes *kernel, const cudaOccDeviceState *state,
    size_t (*sharedBytesOf)(int), size_t dynamicBytes) {
  if (!minGridSize || !blockSize || !device || !kernel || !state || device->warpSize <= 0)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  int size = kernel->maxThreadsPerBlock < device->maxThreadsPerBlock ? kernel->maxThreadsPerBlock
                                                                     : device->maxThreadsPerBlock;
  int mostThreads = *minGridSize = *blockSize = 0;
  for (; size > 0; size = (size - 1) / device->warpSize * device->warpSize) {
    cudaOccResult result;
    cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, size,
                                            sharedBytesOf ? sharedBytesOf(size) : dynamicBytes);
    if (size * result.activeBlocksPerMultiprocessor > mostThreads) {
      mostThreads = size * result.activeBlocksPerMultiprocessor;
      *minGridSize = result.activeBlocksPerMultiprocessor * device->numSms;
      *blockSize = size;
    }
  }
  return CUDA_OCC_SUCCESS;
}

#ifdef __cplusplus
static inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int *minGridSize, int *blockSize, const cudaOccDeviceProp *device,
    const cudaOccFuncAttributes *kernel, const cudaOccDeviceState *state, size_t dynamicBytes = 0) {
  return cudaOccMaxPotentialOccupancyBlockSize(minGridSize, blockSize, device, kernel, state, NULL,
                                               dynamicBytes);
}
#endif

#endif
