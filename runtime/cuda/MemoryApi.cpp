// Allocating, freeing and asking about memory of every kind.

#include "runtime/cuda/Runtime.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

constexpr size_t kPitchAlignment = 512;

void *allocate(Call &call, size_t size, MemoryKind kind, unsigned flags = 0) {
  if (size == 0)
    return nullptr;
  call.refuseDuringCapture();
  Allocation &allocation = call.context.allocations.create(size, kind);
  allocation.flags = flags;
  return allocation.pointer();
}

cudaError_t allocateInto(void **pointer, size_t size, MemoryKind kind, unsigned flags = 0,
                         bool areFlagsValid = true) {
  return api([&](Call &call) {
    required(pointer) = nullptr;
    require(areFlagsValid);
    *pointer = allocate(call, size, kind, flags);
  });
}

cudaPitchedPtr allocatePitched(Call &call, const cudaExtent &extent) {
  const size_t pitch = vx::roundUp(vx::cappedProduct(extent.width, 1), kPitchAlignment);
  const size_t size = vx::cappedProduct(pitch, vx::cappedProduct(extent.height, extent.depth));
  return {allocate(call, size, MemoryKind::Device), pitch, extent.width, extent.height};
}

/// Kernels in flight may still use the memory. CUDA waits for them, unless it is a pool's.
void freeWhenIdle(Call &call, void *pointer, MemoryKind kind, MemoryKind otherKind) {
  const Allocation &allocation = call.context.allocations.startingAt(pointer, kind, otherKind);
  require(allocation.isLive);
  if (allocation.pool)
    call.context.streams.holdForWorkInFlight(allocation.buffer);
  else
    call.synchronizeUsers(allocation);
  call.context.allocations.remove(pointer);
}

const Allocation &hostAllocation(Call &call, const void *pointer) {
  const Allocation &allocation = required(call.context.allocations.find(pointer));
  require(!allocation.isOnDevice());
  return allocation;
}

} // namespace

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  return allocateInto(devPtr, size, MemoryKind::Device);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
  return allocateInto(devPtr, size, MemoryKind::Managed, flags,
                      flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}

cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned flags) {
  const unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  return allocateInto(ptr, size, MemoryKind::Pinned, flags | cudaHostAllocMapped,
                      (flags & ~known) == 0);
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
  return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
  return api([&](Call &call) {
    require(devPtr && pitch);
    const cudaPitchedPtr memory = allocatePitched(call, {width, height, 1});
    *devPtr = memory.ptr;
    *pitch = memory.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitchedDevPtr, cudaExtent extent) {
  return api([&](Call &call) {
    require(pitchedDevPtr != nullptr);
    *pitchedDevPtr = allocatePitched(call, extent);
  });
}

cudaError_t cudaFree(void *devPtr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (devPtr)
      freeWhenIdle(call, devPtr, MemoryKind::Device, MemoryKind::Managed);
  });
}

cudaError_t cudaFreeHost(void *ptr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (ptr)
      freeWhenIdle(call, ptr, MemoryKind::Pinned, MemoryKind::Pinned);
  });
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(ptr && size > 0);
    requireOnly(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                           cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    Allocations &allocations = call.context.allocations;
    if (const Allocation *known = allocations.find(ptr))
      require(known->kind == MemoryKind::Registered);
    require(!allocations.overlaps(ptr, size), cudaErrorHostMemoryAlreadyRegistered);

    const uint32_t access = flags & cudaHostRegisterReadOnly ? VX_MEM_READ : VX_MEM_READ_WRITE;
    auto buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_import, call.context.device, ptr,
                                     size, access);
    allocations.addRegistered(std::move(buffer), ptr, size).flags = flags | cudaHostRegisterMapped;
  });
}

cudaError_t cudaHostUnregister(void *ptr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(ptr != nullptr);
    require(call.context.allocations.find(ptr) != nullptr, cudaErrorHostMemoryNotRegistered);
    freeWhenIdle(call, ptr, MemoryKind::Registered, MemoryKind::Registered);
  });
}

cudaError_t cudaHostGetDevicePointer(void **devPtr, void *hostPtr, unsigned flags) {
  return api([&](Call &call) {
    require(flags == 0);
    required(devPtr) = hostAllocation(call, hostPtr).devicePointerTo(hostPtr);
  });
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPtr) {
  return api([&](Call &call) { required(flags) = hostAllocation(call, hostPtr).flags; });
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  return api([&](Call &call) {
    check(vx_device_memory_info(call.context.device, freeBytes, nullptr));
    reportIfAsked(totalBytes, call.context.properties.totalGlobalMem);
  });
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
  return api(
      [&](Call &call) { required(devPtr) = call.context.programs.variable(symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return api([&](Call &call) { required(size) = call.context.programs.variable(symbol).size; });
}
