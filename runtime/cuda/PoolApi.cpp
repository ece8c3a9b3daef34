// Stream-ordered allocation. Memory is there from the call on, and goes when the stream reaches
// its free.

#include "runtime/cuda/Runtime.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

void requireOnDevice(const cudaMemLocation &location) {
  require(location.type == cudaMemLocationTypeDevice && location.id == 0);
}

uint64_t freeBytes(const Context &context) {
  uint64_t bytes = 0;
  check(vx_device_memory_info(context.device, &bytes, nullptr));
  return bytes;
}

void *allocateInOrder(Call &call, size_t size, cudaMemPool_t handle, cudaStream_t stream) {
  Context &context = call.context;
  const std::shared_ptr<Pool> pool = context.pools.share(handle);
  Stream &target = call.stream(stream);
  if (size == 0)
    return nullptr;
  if (target.capture) {
    const MemoryBirth birth = makeMemoryBirth(context, size);
    call.submit(target, birth);
    return birth.pointer;
  }

  require(pool->maxBytes == 0 || vx::fitsWithin(pool->usedBytes, size, pool->maxBytes),
          cudaErrorMemoryAllocation);
  if (const uint64_t available = freeBytes(context); size > available) {
    if (const auto [buffer, reached] = context.queuedFrees.take(size); buffer) {
      enqueueWait(context.streams.prepare(target), reached);
      return context.allocations.add(buffer, size, MemoryKind::Device, pool).pointer();
    }
    // Several smaller buffers cannot be joined while they are in use.
    for (const EventRef &reached : context.queuedFrees.eventsThatFree(size - available))
      call.synchronize(reached);
  }
  return context.allocations.create(size, MemoryKind::Device, pool).pointer();
}

bool isReusePolicy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

int &reusePolicy(Pool &pool, cudaMemPoolAttr attribute) {
  return pool.reusePolicies[attribute - cudaMemPoolReuseFollowEventDependencies];
}

uint64_t &byteCount(Pool &pool, cudaMemPoolAttr attribute) {
  const std::pair<cudaMemPoolAttr, uint64_t *> counts[] = {
      {cudaMemPoolAttrReleaseThreshold, &pool.releaseThreshold},
      {cudaMemPoolAttrReservedMemCurrent, &pool.usedBytes},
      {cudaMemPoolAttrReservedMemHigh, &pool.reservedHigh},
      {cudaMemPoolAttrUsedMemCurrent, &pool.usedBytes},
      {cudaMemPoolAttrUsedMemHigh, &pool.usedHigh}};
  return *lookUp(counts, attribute);
}

} // namespace

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream) {
  return api([&](Call &call) {
    require(devPtr != nullptr);
    *devPtr = allocateInOrder(call, size, call.context.currentPool, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api([&](Call &call) {
    require(devPtr != nullptr);
    *devPtr = allocateInOrder(call, size, pool, stream);
  });
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream) {
  return api([&](Call &call) {
    Stream &target = call.stream(stream);
    if (devPtr)
      call.submit(target, makeMemoryDeath(call.context, devPtr, target.capture != nullptr));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *props) {
  return api([&](Call &call) {
    require(pool && props && props->allocType == cudaMemAllocationTypePinned);
    requireOnDevice(props->location);
    require(props->handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported);
    *pool = call.context.pools.add({.maxBytes = props->maxSize});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&](Call &call) {
    Context &context = call.context;
    require(pool != context.defaultPool);
    context.pools.remove(pool);
    if (context.currentPool == pool)
      context.currentPool = context.defaultPool;
  });
}

// A pool never holds more than is in use.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return api([&](Call &call) { require(call.context.pools.contains(pool)); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return api([&](Call &call) {
    Pool &known = call.context.pools[pool];
    if (isReusePolicy(attr)) {
      reusePolicy(known, attr) = required(static_cast<int *>(value));
      return;
    }
    const uint64_t bytes = required(static_cast<uint64_t *>(value));
    uint64_t &count = byteCount(known, attr);
    // A high-water mark can only be reset, and the current use not set at all.
    require(attr == cudaMemPoolAttrReleaseThreshold || (bytes == 0 && &count != &known.usedBytes));
    count = attr == cudaMemPoolAttrReleaseThreshold ? bytes : known.usedBytes;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return api([&](Call &call) {
    Pool &known = call.context.pools[pool];
    if (isReusePolicy(attr))
      required(static_cast<int *>(value)) = reusePolicy(known, attr);
    else
      required(static_cast<uint64_t *>(value)) = byteCount(known, attr);
  });
}

// The one device always has full access to its pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *descs, size_t count) {
  return api([&](Call &call) {
    require(call.context.pools.contains(pool) && (descs || count == 0));
    for (const cudaMemAccessDesc &access : std::span(descs, count)) {
      requireOnDevice(access.location);
      require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return api([&](Call &call) { required(pool) = call.contextOn(device).defaultPool; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return api([&](Call &call) { required(pool) = call.contextOn(device).currentPool; });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&](Call &call) {
    Context &context = call.contextOn(device);
    context.currentPool = &context.pools[pool];
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void *value) {
  return api([&](Call &call) {
    requireDevice(device);
    requireUpTo(attr, cudaGraphMemAttrReservedMemHigh);
    const Pool &pool = *call.contextOn(device).graphPool;
    const bool isHigh =
        attr == cudaGraphMemAttrUsedMemHigh || attr == cudaGraphMemAttrReservedMemHigh;
    required(static_cast<uint64_t *>(value)) = isHigh ? pool.usedHigh : pool.usedBytes;
  });
}

// Memory that no graph refers to has already gone.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api([&](Call &) { requireDevice(device); });
}
