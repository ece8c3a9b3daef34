// Handles by which another process of the same user reaches an allocation or an event.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/SharedEvent.h"
#include "support/Ranges.h"

#include <bit>
#include <cstring>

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

/// The driver API's handle for one of the runtime API's.
template <class Handle, class RuntimeHandle, class Object>
CUresult getHandle(cudaError_t (*get)(RuntimeHandle *, Object), Handle *handle, Object object) {
  return driverApi([&] {
    RuntimeHandle made{};
    const cudaError_t error = get(&made, object);
    required(handle) = std::bit_cast<Handle>(made);
    return error;
  });
}

} // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    const Allocation allocation = required(call.context.allocations.find(devPtr));
    require(handle && allocation.kind == MemoryKind::Device && !allocation.pool);
    if (!allocation.isExported)
      awaitStillness(call);
    int file = -1;
    uint64_t offset = 0;
    check(vx_buffer_export(allocation.buffer.get(), &file, &offset));
    required(call.context.allocations.find(devPtr)).isExported = true;
    *handle =
        pack<cudaIpcMemHandle_t>(MemoryName{SharedFile::nameOf(file), offset, allocation.size});
  });
}

cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(devPtr && flags == cudaIpcMemLazyEnablePeerAccess);
    Context &context = call.context;
    const auto name = unpack<MemoryName>(handle);
    const SharedFile file(name.file);
    require(vx::fitsWithin(name.offset, name.size, file.size()));

    const ImportKey key{name.file.inode, name.offset, name.size};
    if (!context.importedAddresses.contains(key)) {
      auto buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_open_file, context.device,
                                       file.descriptor(), name.offset, name.size);
      void *pointer =
          context.allocations.add(std::move(buffer), name.size, MemoryKind::Internal).pointer();
      context.importedAddresses[key] = pointer;
      context.imports[pointer].key = key;
    }
    *devPtr = context.importedAddresses[key];
    ++context.imports[*devPtr].opens;
  });
}

cudaError_t cudaIpcCloseMemHandle(void *devPtr) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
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
    const Event &known = call.context.events[event];
    require(known.shared != nullptr, cudaErrorInvalidResourceHandle);
    required(handle) = pack<cudaIpcEventHandle_t>(known.shared->name());
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
  return api([&](Call &call) {
    require(event != nullptr);
    const auto name = unpack<SharedFile::Name>(handle);
    *event = call.context.events.add(
        {.flags = cudaEventInterprocess | cudaEventDisableTiming,
         .shared = std::make_shared<SharedEvent>(call.context.device, name)});
  });
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
  return getHandle(cudaIpcGetMemHandle, handle, pointerTo(address));
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
  return driverApi([&] {
    require(address != nullptr);
    void *pointer = nullptr;
    const cudaError_t error =
        cudaIpcOpenMemHandle(&pointer, std::bit_cast<cudaIpcMemHandle_t>(handle), flags);
    *address = addressOf(pointer);
    return error;
  });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
  return forward(cudaIpcCloseMemHandle, pointerTo(address));
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
  return getHandle(cudaIpcGetEventHandle, handle, event);
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
  return forward(cudaIpcOpenEventHandle, event, std::bit_cast<cudaIpcEventHandle_t>(handle));
}
