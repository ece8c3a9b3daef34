// Stream-ordered allocation. Memory is there from the call on, and its pool can hand it out again
// when the stream reaches its free.

#include "runtime/cuda/Runtime.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

int ordinalAt(const cudaMemLocation &location) {
  require(numberOf(location.type) == cudaMemLocationTypeDevice);
  require(location.id >= 0 && location.id < deviceCount());
  return location.id;
}

void setPeerAccess(Context &context, Pool &pool, int peer, bool isAllowed) {
  if (isAllowed && pool.peers.insert(peer).second)
    context.poolPeers.insert(peer);
  else if (!isAllowed && pool.peers.erase(peer) != 0)
    context.poolPeers.extract(peer);
}

/// Only devices have pools.
Context &contextAt(Call &call, const cudaMemLocation *location, const cudaMemAllocationType &type) {
  require(numberOf(type) == cudaMemAllocationTypePinned);
  return call.contextOn(ordinalAt(required(location)));
}

uint64_t freeBytes(const Context &context) {
  uint64_t bytes = 0;
  check(vx_device_memory_info(context.device, &bytes, nullptr));
  return bytes;
}

void *allocateInOrder(Call &call, size_t size, cudaMemPool_t handle, cudaStream_t stream) {
  // The pool may be another device's than the stream.
  Context &context = call.context.ownerOf(handle);
  const std::shared_ptr<Pool> pool = context.pools.share(handle);
  Stream &target = call.stream(stream);
  require(pool->sharing != Pool::Sharing::Imported);
  if (size == 0)
    return nullptr;
  if (target.capture) {
    require(pool->sharing == Pool::Sharing::None, cudaErrorNotSupported);
    require(&context == &call.context, cudaErrorNotSupported);
    const MemoryBirth birth = makeMemoryBirth(context, target.frontier.nodes(), size);
    call.submit(target, birth);
    return birth.pointer;
  }

  call.refuseDuringCapture();
  require(pool->maxBytes == 0 || vx::fitsWithin(pool->usedBytes, size, pool->maxBytes),
          cudaErrorMemoryAllocation);
  if (const BufferRef buffer = pool->reuse(size, target.queue.get()))
    return context.allocations.add(buffer, size, MemoryKind::Device, pool).pointer();
  if (size > freeBytes(context))
    context.allocations.dropKept();
  if (const uint64_t available = freeBytes(context); size > available) {
    if (const std::shared_ptr<Free> free = context.queuedFrees.take(size)) {
      enqueueWait(call.context.streams.prepare(target), free->reached);
      return context.allocations.add(free->buffer, size, MemoryKind::Device, pool).pointer();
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
      {cudaMemPoolAttrReservedMemCurrent, &pool.reservedBytes},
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
    if (!target.capture)
      call.refuseDuringCapture();
    if (!devPtr)
      return;
    if (target.capture)
      return call.submit(target, makeMemoryDeath(call.context, devPtr, true));
    Context &owner = call.context.ownerOf(devPtr);
    const MemoryDeath death = makeMemoryDeath(owner, devPtr, false);
    enqueue(owner, call.context.streams.prepare(target), death);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *props) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(pool && props && props->allocType == cudaMemAllocationTypePinned);
    Context &context = call.contextOn(ordinalAt(props->location));
    requireUpTo(props->handleTypes, cudaMemHandleTypePosixFileDescriptor, cudaErrorNotSupported);
    const bool isShareable = props->handleTypes != cudaMemHandleTypeNone;
    *pool = context.pools.add(
        {.maxBytes = props->maxSize,
         .sharing = isShareable ? Pool::Sharing::Exportable : Pool::Sharing::None});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    Context &context = call.context;
    require(pool != context.defaultPool);
    // Allocations may outlast it, so its peers stay. What they free goes at the next wait.
    context.pools[pool].releaseThreshold = 0;
    pool->dropKept();
    context.pools.remove(pool);
    if (context.currentPool == pool)
      context.currentPool = context.defaultPool;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    call.context.pools[pool].trimTo(minBytesToKeep);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    Pool &known = call.context.pools[pool];
    if (isReusePolicy(attr)) {
      reusePolicy(known, attr) = required(static_cast<int *>(value));
      return;
    }
    const uint64_t bytes = required(static_cast<uint64_t *>(value));
    if (attr == cudaMemPoolAttrReleaseThreshold) {
      known.releaseThreshold = bytes;
      return;
    }
    // A high-water mark can only be reset, and the current figures not set at all.
    const bool isOfUse = attr == cudaMemPoolAttrUsedMemHigh;
    require(bytes == 0 && (isOfUse || attr == cudaMemPoolAttrReservedMemHigh));
    byteCount(known, attr) = isOfUse ? known.usedBytes : known.reservedBytes;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    Pool &known = call.context.pools[pool];
    if (isReusePolicy(attr))
      required(static_cast<int *>(value)) = reusePolicy(known, attr);
    else
      required(static_cast<uint64_t *>(value)) = byteCount(known, attr);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *descs, size_t count) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    Pool &known = call.context.pools[pool];
    require(descs || count == 0);
    for (const cudaMemAccessDesc &access : std::span(descs, count)) {
      const int ordinal = ordinalAt(access.location);
      const bool isAllowed = numberOf(access.flags) == cudaMemAccessFlagsProtReadWrite;
      if (ordinal == call.context.ordinal) {
        require(isAllowed, cudaErrorInvalidDevice);
        continue;
      }
      require(isAllowed || numberOf(access.flags) == cudaMemAccessFlagsProtNone,
              cudaErrorNotSupported);
      // Only a device that is open can be given access.
      call.contexts.device(ordinal);
      setPeerAccess(call.context, known, ordinal, isAllowed);
      call.contexts.updatePeerAccess();
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    const Pool &known = call.context.pools[pool];
    const int ordinal = ordinalAt(required(location));
    const bool isAllowed = ordinal == call.context.ordinal || known.peers.contains(ordinal);
    required(flags) = isAllowed ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return api([&](Call &call) { required(pool) = call.contextOn(device).defaultPool; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  cudaMemLocation location{cudaMemLocationTypeDevice, device};
  return cudaMemGetMemPool(pool, &location, cudaMemAllocationTypePinned);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  cudaMemLocation location{cudaMemLocationTypeDevice, device};
  return cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, pool);
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                                     cudaMemAllocationType type) {
  return api([&](Call &call) { required(pool) = contextAt(call, location, type).defaultPool; });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                              cudaMemAllocationType type) {
  return api([&](Call &call) { required(pool) = contextAt(call, location, type).currentPool; });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation *location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    Context &context = contextAt(call, location, type);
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

// Only the high-water marks can be set, and only reset.
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void *value) {
  return api([&](Call &call) {
    Pool &pool = *call.contextOn(device).graphPool;
    require(numberOf(attr) == cudaGraphMemAttrUsedMemHigh ||
            numberOf(attr) == cudaGraphMemAttrReservedMemHigh);
    require(required(static_cast<uint64_t *>(value)) == 0);
    pool.usedHigh = pool.usedBytes;
  });
}

// Memory that no graph refers to has already gone.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api([&](Call &) { requireDevice(device); });
}
