// The driver API's virtual memory: reserving addresses, making memory, and mapping one to the
// other.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Pointers.h"

#include <span>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace vx::cuda;

namespace {

/// What a CUmemGenericAllocationHandle is the address of. It lasts while the program holds the
/// handle or has it mapped.
struct Memory {
  Memory(const CUmemAllocationProp &properties, uint64_t size)
      : properties(properties), size(size) {}
  Memory(const Memory &) = delete;
  Memory &operator=(const Memory &) = delete;
  ~Memory() {
    if (file >= 0)
      close(file);
  }

  const CUmemAllocationProp properties;
  const uint64_t size;
  int file = -1; ///< Only if it can be exported.
  BufferRef buffer;
  unsigned references = 0;
};

/// The runtime's lock guards these. They outlast every context.
struct Tables {
  HandleTable<Memory, cudaErrorInvalidValue> held;
  std::map<CUdeviceptr, std::shared_ptr<Memory>> mapped;
};

Tables &tables() {
  static auto *const all = new Tables;
  return *all;
}

const std::shared_ptr<Memory> &memoryOf(CUmemGenericAllocationHandle handle) {
  return tables().held.share(static_cast<Memory *>(pointerTo(handle)));
}

CUmemGenericAllocationHandle retain(const std::shared_ptr<Memory> &memory) {
  ++memory->references;
  return addressOf(tables().held.add(memory));
}

vx_device_h deviceAt(BareCall &call, const CUmemLocation &location,
                     cudaError_t ifAbsent = cudaErrorInvalidValue) {
  require(numberOf(location.type) == CU_MEM_LOCATION_TYPE_DEVICE);
  require(location.id >= 0 && location.id < deviceCount(), ifAbsent);
  return call.contexts.device(location.id).handle;
}

CUmemGenericAllocationHandle back(vx_device_h device, const std::shared_ptr<Memory> &memory) {
  memory->buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_create_mappable, device,
                                      memory->size, memory->file);
  return retain(memory);
}

/// For those that look at mappings or wait. None of these functions needs a current context.
template <class Body> CUresult mappingCall(Body body) {
  return driverCall(body, Needs::Initialization);
}

} // namespace

int vx::cuda::deviceOfMapping(const void *pointer) {
  const auto &mapped = tables().mapped;
  const auto next = mapped.upper_bound(addressOf(pointer));
  return next == mapped.begin() ? 0 : std::prev(next)->second->properties.location.id;
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option) {
  return managementCall([&](BareCall &) {
    require(properties != nullptr);
    requireUpTo(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    required(granularity) = VX_MAPPING_UNIT;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment,
                             CUdeviceptr preferred, unsigned long long flags) {
  return managementCall([&](BareCall &) {
    require(address && flags == 0);
    uint64_t reserved = 0;
    check(vx_address_reserve(bytes, alignment, preferred, &reserved));
    *address = reserved;
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return managementCall([&](BareCall &) { check(vx_address_free(address, bytes)); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  return managementCall([&](BareCall &call) {
    require(handle && properties && flags == 0 && bytes > 0 && bytes % VX_MAPPING_UNIT == 0);
    require(numberOf(properties->type) == CU_MEM_ALLOCATION_TYPE_PINNED);
    const int place = numberOf(properties->location.type);
    require(place != CU_MEM_LOCATION_TYPE_HOST && place != CU_MEM_LOCATION_TYPE_HOST_NUMA,
            cudaErrorNotSupported);
    vx_device_h device = deviceAt(call, properties->location, cudaErrorInvalidDevice);
    requireUpTo(properties->requestedHandleTypes, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                cudaErrorNotSupported);
    // No program can see whether its memory is compressed, so the request is always granted.
    require(properties->allocFlags.compressionType <= CU_MEM_ALLOCATION_COMP_GENERIC);

    const auto memory = std::make_shared<Memory>(*properties, bytes);
    if (properties->requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE) {
      memory->file = memfd_create("vortex-memory", MFD_CLOEXEC);
      require(memory->file >= 0 && ftruncate(memory->file, bytes) == 0, cudaErrorMemoryAllocation);
    }
    *handle = back(device, memory);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return managementCall([&](BareCall &) {
    Memory &memory = *memoryOf(handle);
    if (--memory.references == 0)
      tables().held.remove(&memory);
  });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address) {
  return mappingCall([&](Call &call) {
    const vx_address_info_t info = describeAddress(call.context.device, address);
    require(handle && info.mapped_size != 0);
    const auto found = tables().mapped.find(info.mapped_address);
    require(found != tables().mapped.end());
    *handle = retain(found->second);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
  return managementCall([&](BareCall &) { required(properties) = memoryOf(handle)->properties; });
}

CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return managementCall([&](BareCall &) {
    const int file = memoryOf(handle)->file;
    require(shareable && flags == 0 && file >= 0);
    require(numberOf(type) == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    require(copy >= 0, cudaErrorOperatingSystem);
    *static_cast<int *>(shareable) = copy;
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type) {
  return managementCall([&](BareCall &call) {
    requireUpTo(type, CU_MEM_HANDLE_TYPE_FABRIC);
    require(numberOf(type) == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, cudaErrorNotSupported);
    const auto file = static_cast<int>(addressOf(shareable));
    struct stat status{};
    // Only a file in memory has seals.
    require(handle && fcntl(file, F_GET_SEALS) >= 0 && fstat(file, &status) == 0);
    require(status.st_size % VX_MAPPING_UNIT == 0);

    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = type;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    const auto memory = std::make_shared<Memory>(properties, status.st_size);
    memory->file = fcntl(file, F_DUPFD_CLOEXEC, 0);
    require(memory->file >= 0, cudaErrorOperatingSystem);
    *handle = back(deviceAt(call, properties.location), memory);
  });
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return managementCall([&](BareCall &) {
    const std::shared_ptr<Memory> &memory = memoryOf(handle);
    require(flags == 0 && bytes > 0);
    // A GPU, too, maps only the whole.
    require(offset == 0 && bytes == memory->size, cudaErrorNotSupported);
    check(vx_address_map(address, memory->buffer.get()));
    tables().mapped[address] = memory;
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  return mappingCall([&](Call &call) {
    // Queued work may still use the mappings.
    call.synchronizeAll();
    check(vx_address_unmap(address, bytes));
    auto &mapped = tables().mapped;
    mapped.erase(mapped.lower_bound(address), mapped.lower_bound(address + bytes));
  });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *descriptors,
                        size_t count) {
  return mappingCall([&](Call &call) {
    require(descriptors && count > 0);
    const std::span all(descriptors, count);
    bool restricts = false;
    for (const CUmemAccessDesc &access : all) {
      deviceAt(call, access.location);
      restricts |= numberOf(access.flags) != CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    }
    // Queued work keeps the access that it had.
    if (restricts)
      call.synchronizeAll();
    for (const CUmemAccessDesc &access : all)
      check(vx_address_set_access(deviceAt(call, access.location), address, bytes,
                                  numberOf(access.flags)));
  });
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                        CUdeviceptr address) {
  return managementCall([&](BareCall &call) {
    const vx_address_info_t info =
        describeAddress(deviceAt(call, required(location)), pointerTo(address));
    require(info.mapped_size != 0);
    required(flags) = info.flags;
  });
}
