// A context: all that cudaDeviceReset or cuCtxDestroy destroys.
#pragma once

#include "runtime/cuda/Arrays.h"
#include "runtime/cuda/QueuedFrees.h"
#include "runtime/cuda/Streams.h"
#include "runtime/cuda/TextureReferences.h"

#include <array>

struct CUctx_st;

namespace vx::cuda {

/// The file, the offset and the size of another process's allocation.
using ImportKey = std::array<uint64_t, 3>;

struct Import {
  ImportKey key{};
  unsigned opens = 0;
};

struct Context {
  Context(CUctx_st &handle, int ordinal, vx_device_h device, const cudaDeviceProp &properties,
          Registry &registry)
      : handle(&handle), ordinal(ordinal), device(device), properties(properties),
        allocations(device), programs(device, registry, allocations), streams(device) {}

  /// Whether this is one of its streams, events, graphs, arrays, pools, modules or allocations.
  bool owns(const void *object);
  /// The context that owns it. If none does this one, whose tables then refuse it.
  Context &ownerOf(const void *object);
  /// An array of any context.
  cudaArray &anyArray(const cudaArray *handle) { return ownerOf(handle).arrays[handle]; }

  CUctx_st *const handle;
  const int ordinal;
  vx_device_h const device;
  const cudaDeviceProp &properties;
  /// The other active contexts.
  std::vector<Context *> others;
  /// The contexts whose memory its kernels may access.
  std::vector<const Context *> peers;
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
  HandleTable<cudaMipmappedArray> mipmaps;
  std::unordered_map<unsigned long long, TextureObject> textures;
  Bindings bindings;
  std::map<ImportKey, void *> importedAddresses;
  std::unordered_map<const void *, Import> imports;

  HandleTable<Pool, cudaErrorInvalidValue> pools;
  Pool *const defaultPool = pools.add();
  Pool *currentPool = defaultPool;
  /// The peers of all its pools.
  std::multiset<int> poolPeers;
  const std::shared_ptr<Pool> graphPool = std::make_shared<Pool>();

  /// Settings that cannot change a result, and that the program may read back.
  struct {
    cudaFuncCache cacheConfig = cudaFuncCachePreferNone;
    std::map<int, size_t> limits = {{cudaLimitPrintfFifoSize, 1 << 20},
                                    {cudaLimitMaxL2FetchGranularity, 64},
                                    {cudaLimitPersistingL2CacheSize, 0}};
  } hints;
};

} // namespace vx::cuda
