// The C++ functions that choose a block size.
#ifndef __VXCC_API_OCCUPANCY_H__
#define __VXCC_API_OCCUPANCY_H__

#include <cuda_device_runtime_api.h>

template <class T>
static inline __host__ __device__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *numBlocks, T func, int blockSize, size_t dynamicSMemSize) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, (const void *)func, blockSize,
                                                         dynamicSMemSize);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, T func, int blockSize,
                                                       size_t dynamicSMemSize, unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, (const void *)func, blockSize, dynamicSMemSize, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize,
                                                                    T *func, int numBlocks,
                                                                    int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(dynamicSmemSize, (const void *)func, numBlocks,
                                                     blockSize);
}

/// Finds the largest block that keeps the most threads resident.
template <class SharedBytesOfBlock, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *minGridSize, int *blockSize, T func, SharedBytesOfBlock sharedBytesOf,
    int blockSizeLimit = 0, unsigned int flags = 0) {
  if (!minGridSize || !blockSize)
    return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int cores = 0;
  cudaError_t error = ::cudaFuncGetAttributes(&attributes, (const void *)func);
  if (error == cudaSuccess)
    error = ::cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0);
  if (error != cudaSuccess)
    return error;
  if (blockSizeLimit <= 0 || blockSizeLimit > attributes.maxThreadsPerBlock)
    blockSizeLimit = attributes.maxThreadsPerBlock;

  const int warp = 32;
  int mostThreads = 0;
  *minGridSize = *blockSize = 0;
  for (int threads = blockSizeLimit; threads > 0; threads = (threads - 1) / warp * warp) {
    int blocks = 0;
    error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, (const void *)func, threads, (size_t)sharedBytesOf(threads), flags);
    if (error != cudaSuccess)
      return error;
    if (blocks * threads > mostThreads) {
      mostThreads = blocks * threads;
      *minGridSize = blocks * cores;
      *blockSize = threads;
    }
  }
  return cudaSuccess;
}

template <class SharedBytesOfBlock, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize, T func,
                                               SharedBytesOfBlock sharedBytesOf,
                                               int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, func,
                                                                 sharedBytesOf, blockSizeLimit);
}

namespace __vx {
struct FixedSharedBytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};
} // namespace __vx

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, T func,
                                            size_t dynamicSMemSize = 0, int blockSizeLimit = 0,
                                            unsigned int flags = 0) {
  const __vx::FixedSharedBytes fixed = {dynamicSMemSize};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, func,
                                                                 fixed, blockSizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize,
                                                             T func, size_t dynamicSMemSize = 0,
                                                             int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, func, dynamicSMemSize,
                                                     blockSizeLimit);
}

#endif
