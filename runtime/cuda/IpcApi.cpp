// Handles by which another process of the same user reaches an allocation, a pool or an event.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/SharedEvent.h"
#include "support/Ranges.h"

#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>

using namespace vx::cuda;

namespace {

/// What a cudaIpcMemHandle_t holds.
struct MemoryName {
  SharedFile::Name file;
  uint64_t offset = 0;
  uint64_t size = 0;
};

template <class Handle, class Name> Handle pack(const Name &name) {
  static_assert(sizeof name <= sizeof(Handle));
  Handle handle{};
  std::memcpy(handle.reserved, &name, sizeof name);
  return handle;
}

template <class Name, class Handle> Name unpack(const Handle &handle) {
  Name name;
  std::memcpy(static_cast<void *>(&name), handle.reserved, sizeof name);
  return name;
}

/// Sharing moves whole pages, whose other buffers nothing may write meanwhile. The lock keeps new
/// work away once this returns.
void awaitStillness(Call &call) {
  const auto isBusy = [](const std::shared_ptr<Context> &context) {
    return std::ranges::any_of(context->streams.backlogs(), [](const Backlog &backlog) {
      return !isIdle(backlog.stream->queue.get());
    });
  };
  while (std::ranges::any_of(call.contexts.active(), isBusy))
    call.synchronizeAll();
}

MemoryName exportMemory(Call &call, const void *pointer) {
  const Allocation allocation = required(call.context.allocations.find(pointer));
  if (!allocation.isShared)
    awaitStillness(call);
  int file = -1;
  uint64_t offset = 0;
  check(vx_buffer_export(allocation.buffer.get(), &file, &offset));
  required(call.context.allocations.find(pointer)).isShared = true;
  return {SharedFile::nameOf(file), offset, allocation.size};
}

Allocation &importMemory(Context &context, const MemoryName &name, MemoryKind kind) {
  const SharedFile file(name.file);
  require(vx::fitsWithin(name.offset, name.size, file.size()));
  auto buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_open_file, context.device,
                                   file.descriptor(), name.offset, name.size);
  Allocation &allocation = context.allocations.add(std::move(buffer), name.size, kind);
  allocation.isShared = true;
  return allocation;
}

void requireDescriptorType(const cudaMemAllocationHandleType &type, unsigned flags) {
  require(flags == 0 && numberOf(type) == cudaMemHandleTypePosixFileDescriptor);
}

} // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr) {
  return api([&](Call &call) {
    const Allocation &allocation = required(call.context.allocations.find(devPtr));
    require(handle && allocation.kind == MemoryKind::Device && !allocation.pool);
    *handle = pack<cudaIpcMemHandle_t>(exportMemory(call, devPtr));
  });
}

cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned flags) {
  return api([&](Call &call) {
    require(devPtr && flags == cudaIpcMemLazyEnablePeerAccess);
    Context &context = call.context;
    const auto name = unpack<MemoryName>(handle);
    const ImportKey key{name.file.inode, name.offset, name.size};
    if (!context.importedAddresses.contains(key)) {
      void *pointer = importMemory(context, name, MemoryKind::Internal).pointer();
      context.importedAddresses[key] = pointer;
      context.imports[pointer].key = key;
    }
    *devPtr = context.importedAddresses[key];
    ++context.imports[*devPtr].opens;
  });
}

cudaError_t cudaIpcCloseMemHandle(void *devPtr) {
  return api([&](Call &call) {
    Context &context = call.context;
    const Allocation &allocation =
        context.allocations.startingAt(devPtr, MemoryKind::Internal, MemoryKind::Internal);
    const auto found = context.imports.find(devPtr);
    require(found != context.imports.end());
    if (--found->second.opens != 0)
      return;
    context.importedAddresses.erase(found->second.key);
    context.imports.erase(found);
    // The other process may free the memory as soon as this returns.
    call.synchronizeUsers(allocation);
    context.allocations.remove(devPtr);
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
  return api([&](Call &call) {
    require(event != nullptr);
    const Event &known = call.context.events[event];
    require(known.shared != nullptr, cudaErrorInvalidResourceHandle);
    required(handle) = pack<cudaIpcEventHandle_t>(known.shared->name());
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
  return api([&](Call &call) {
    require(event != nullptr);
    const auto name = unpack<SharedFile::Name>(handle);
    require(name.process > 0, cudaErrorMapBufferObjectFailed);
    *event = call.context.events.add(
        {.flags = cudaEventInterprocess | cudaEventDisableTiming,
         .shared = std::make_shared<SharedEvent>(call.context.device, name)});
  });
}

// Each pointer's data leads to its memory, so a pool's descriptor has nothing to hold.
cudaError_t cudaMemPoolExportToShareableHandle(void *shareable, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    requireDescriptorType(type, flags);
    Pool::Sharing &sharing = call.context.pools[pool].sharing;
    require(shareable && sharing != Pool::Sharing::None && sharing != Pool::Sharing::Imported);
    const int descriptor = memfd_create("vortex-pool", MFD_CLOEXEC);
    require(descriptor >= 0, cudaErrorOperatingSystem);
    *static_cast<int *>(shareable) = descriptor;
    sharing = Pool::Sharing::Exported;
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shareable,
                                                 cudaMemAllocationHandleType type, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    requireDescriptorType(type, flags);
    // Only a file in memory has seals.
    require(pool && fcntl(static_cast<int>(addressOf(shareable)), F_GET_SEALS) >= 0);
    *pool = call.context.pools.add({.sharing = Pool::Sharing::Imported});
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *data, void *devPtr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    const Allocation &allocation =
        call.context.allocations.startingAt(devPtr, MemoryKind::Device, MemoryKind::Device);
    require(data && allocation.pool && allocation.pool->sharing == Pool::Sharing::Exported);
    *data = pack<cudaMemPoolPtrExportData>(exportMemory(call, devPtr));
  });
}

cudaError_t cudaMemPoolImportPointer(void **devPtr, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *data) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(devPtr && data && call.context.pools[pool].sharing == Pool::Sharing::Imported);
    *devPtr = importMemory(call.context, unpack<MemoryName>(*data), MemoryKind::Device).pointer();
  });
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
  return forward(cudaIpcGetMemHandle, handle, address);
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
  return forward(cudaIpcOpenMemHandle, address, handle, flags);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
  return forward(cudaIpcCloseMemHandle, address);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
  return forward(cudaIpcGetEventHandle, handle, event);
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
  return forward(cudaIpcOpenEventHandle, event, handle);
}

CUresult cuMemPoolExportToShareableHandle(void *shareable, CUmemoryPool pool,
                                          CUmemAllocationHandleType type,
                                          unsigned long long flags) {
  return forwardWithoutContext(cudaMemPoolExportToShareableHandle, shareable, pool, type,
                               flags != 0);
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *shareable,
                                            CUmemAllocationHandleType type,
                                            unsigned long long flags) {
  return forwardWithoutContext(cudaMemPoolImportFromShareableHandle, pool, shareable, type,
                               flags != 0);
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address) {
  return forwardWithoutContext(cudaMemPoolExportPointer, data, address);
}

CUresult cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
                                CUmemPoolPtrExportData *data) {
  return forwardWithoutContext(cudaMemPoolImportPointer, address, pool, data);
}
