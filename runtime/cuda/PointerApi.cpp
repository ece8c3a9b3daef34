// What both APIs tell about an address.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Pointers.h"

#include <cstring>

using namespace vx::cuda;

namespace {

/// As it starts, it describes an address that CUDA does not know.
struct Facts {
  uint64_t context = 0;
  uint64_t type = 0;
  uint64_t devicePointer = 0;
  uint64_t hostPointer = 0;
  bool isManaged = false;
  int ordinal = cudaInvalidDeviceId;
  uint64_t rangeStart = 0;
  uint64_t rangeSize = 0;
  uint64_t pool = 0;
  uint64_t id = 0;
  uint64_t mappingStart = 0;
  uint64_t mappingSize = 0;
  uint64_t access = 0;
  bool synchronizesCopies = false;
  bool suitsIpc = false;
  bool isExportable = false;
};

Facts factsOf(Call &call, CUdeviceptr address) {
  const cudaPointerAttributes attributes = describePointer(call, pointerTo(address));
  if (attributes.type == cudaMemoryTypeUnregistered)
    return {};
  Facts facts{.type =
                  attributes.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
              .devicePointer = addressOf(attributes.devicePointer),
              .hostPointer = addressOf(attributes.hostPointer),
              .isManaged = attributes.type == cudaMemoryTypeManaged,
              .ordinal = attributes.device};
  if (const Allocation *allocation = call.context.allocations.find(pointerTo(address))) {
    facts.context = addressOf(call.contexts.ownerOf(pointerTo(address))->handle);
    facts.rangeStart = facts.mappingStart = allocation->address;
    facts.rangeSize = facts.mappingSize = allocation->size;
    facts.pool = addressOf(allocation->pool.get());
    facts.id = allocation->id;
    facts.access = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
    facts.synchronizesCopies = allocation->synchronizesCopies;
    facts.suitsIpc = allocation->kind == MemoryKind::Device && !allocation->pool;
    facts.isExportable = allocation->pool && allocation->pool->sharing != Pool::Sharing::None;
  } else {
    const vx_address_info_t info = describeAddress(call.context.device, pointerTo(address));
    facts.rangeStart = info.reserved_address;
    facts.rangeSize = info.reserved_size;
    facts.id = facts.mappingStart = info.mapped_address;
    facts.mappingSize = info.mapped_size;
    facts.access = info.flags;
  }
  return facts;
}

void report(void *value, const CUpointer_attribute &attribute, const Facts &facts) {
  struct Answer {
    uint64_t value;
    size_t bytes = sizeof value;
  };
  const std::pair<int, Answer> answers[] = {
      {CU_POINTER_ATTRIBUTE_CONTEXT, {facts.context}},
      {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, {facts.type, sizeof(CUmemorytype)}},
      {CU_POINTER_ATTRIBUTE_DEVICE_POINTER, {facts.devicePointer}},
      {CU_POINTER_ATTRIBUTE_HOST_POINTER, {facts.hostPointer}},
      {CU_POINTER_ATTRIBUTE_IS_MANAGED, {facts.isManaged, sizeof(unsigned)}},
      {CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, {static_cast<uint64_t>(facts.ordinal), sizeof(int)}},
      {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, {facts.rangeStart}},
      {CU_POINTER_ATTRIBUTE_RANGE_SIZE, {facts.rangeSize}},
      {CU_POINTER_ATTRIBUTE_MAPPED, {facts.type != 0, sizeof(bool)}},
      {CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, {facts.pool}},
      {CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, {facts.synchronizesCopies, sizeof(bool)}},
      {CU_POINTER_ATTRIBUTE_BUFFER_ID, {facts.id}},
      {CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID, {facts.id}},
      {CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, {facts.suitsIpc, sizeof(bool)}},
      {CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES, {facts.isExportable, sizeof(unsigned)}},
      {CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, {facts.access, sizeof(unsigned)}},
      {CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR, {facts.mappingStart}},
      {CU_POINTER_ATTRIBUTE_MAPPING_SIZE, {facts.mappingSize}},
      {CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE, {false, sizeof(bool)}},
      {CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE, {false, sizeof(bool)}}};
  const Answer answer = lookUp(answers, numberOf(attribute));
  require(value != nullptr);
  std::memcpy(value, &answer.value, answer.bytes);
}

} // namespace

cudaPointerAttributes vx::cuda::describePointer(Call &call, const void *pointer) {
  void *same = const_cast<void *>(pointer);
  const Allocation *allocation = call.context.allocations.find(pointer);
  if (!allocation && !isMapped(call.context.device, pointer))
    return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
  if (!allocation)
    return {cudaMemoryTypeDevice, deviceOfMapping(pointer), same, nullptr};
  const Context &owner = *call.contexts.ownerOf(pointer);
  if (allocation->kind == MemoryKind::Managed || call.contexts.registry.managed.holds(pointer))
    return {cudaMemoryTypeManaged, owner.ordinal, same, same};
  if (!allocation->isOnDevice())
    return {cudaMemoryTypeHost, owner.ordinal, allocation->devicePointerTo(pointer), same};
  return {cudaMemoryTypeDevice, owner.ordinal, same, nullptr};
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr) {
  return api([&](Call &call) { required(attributes) = describePointer(call, ptr); });
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  const auto query = [&](Call &call) {
    const Facts facts = factsOf(call, address);
    require(facts.type != 0);
    require(numberOf(attribute) != CU_POINTER_ATTRIBUTE_HOST_POINTER || facts.hostPointer != 0);
    report(value, attribute, facts);
  };
  return driverCall(query, Needs::Initialization);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr address) {
  const auto query = [&](Call &call) {
    require(attributes && values);
    const Facts facts = factsOf(call, address);
    for (unsigned index = 0; index < count; ++index)
      report(values[index], attributes[index], facts);
  };
  return driverCall(query, Needs::Initialization);
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  const auto set = [&](Call &call) {
    call.refuseDuringCapture();
    require(numberOf(attribute) == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
    Allocation &allocation = required(call.context.allocations.find(pointerTo(address)));
    allocation.synchronizesCopies = required(static_cast<const uint8_t *>(value)) != 0;
  };
  return driverCall(set, Needs::Initialization);
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address) {
  return driverCall([&](Call &call) {
    const Allocation *allocation = call.context.allocations.find(pointerTo(address));
    const vx_address_info_t info = describeAddress(call.context.device, pointerTo(address));
    require(allocation || info.mapped_size != 0, cudaErrorSymbolNotFound);
    reportIfAsked(base, allocation ? allocation->address : info.mapped_address);
    reportIfAsked(bytes, allocation ? allocation->size : info.mapped_size);
  });
}
