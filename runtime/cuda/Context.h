// All that cudaDeviceReset destroys.
#pragma once

#include "runtime/cuda/Arrays.h"
#include "runtime/cuda/QueuedFrees.h"
#include "runtime/cuda/Streams.h"

namespace vx::cuda {

cudaDeviceProp describeDevice(vx_device_h device);

struct Context {
  Context(vx_device_h device, Registry &registry)
      : device(device), properties(describeDevice(device)), allocations(device),
        programs(device, registry, allocations), streams(device, captures) {}

  vx_device_h const device;
  const cudaDeviceProp properties;
  /// A fault that a synchronising call has found. From then on nearly every call returns it.
  cudaError_t stickyError = cudaSuccess;

  Allocations allocations;
  QueuedFrees queuedFrees;
  Programs programs;
  Captures captures;
  Streams streams;
  HandleTable<Event> events;
  Graphs graphs;
  HandleTable<cudaArray> arrays;
  std::unordered_map<unsigned long long, TextureObject> textures;

  HandleTable<Pool, cudaErrorInvalidValue> pools;
  Pool *const defaultPool = pools.add();
  Pool *currentPool = defaultPool;
  const std::shared_ptr<Pool> graphPool = std::make_shared<Pool>();

  /// Settings that cannot change a result, and that the program may read back.
  struct {
    unsigned deviceFlags = cudaDeviceMapHost;
    cudaFuncCache cacheConfig = cudaFuncCachePreferNone;
    std::map<int, size_t> limits = {{cudaLimitPrintfFifoSize, 1 << 20},
                                    {cudaLimitMaxL2FetchGranularity, 64},
                                    {cudaLimitPersistingL2CacheSize, 0}};
  } hints;
};

} // namespace vx::cuda
