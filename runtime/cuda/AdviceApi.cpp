// Advice about managed memory, and prefetching it, in both APIs.

#include "runtime/cuda/Advice.h"
#include "runtime/cuda/Batch.h"
#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Pointers.h"

#include <span>

using namespace vx::cuda;

namespace {

Allocation &managedAllocation(Call &call, const void *pointer, size_t size) {
  require(describePointer(call, pointer).type == cudaMemoryTypeManaged);
  Allocation &allocation = *call.context.allocations.find(pointer);
  require(vx::fitsWithin(addressOf(pointer) - allocation.address, size, allocation.size));
  return allocation;
}

auto adviceOver(Call &call, const void *pointer, size_t size) {
  require(size > 0);
  Allocation &allocation = managedAllocation(call, pointer, size);
  if (!allocation.advice)
    allocation.advice = std::make_shared<AdviceMap>();
  return allocation.advice->over(addressOf(pointer), size);
}

int placeAt(const cudaMemLocation &location) {
  require(numberOf(location.type) != cudaMemLocationTypeInvalid);
  requireUpTo(location.type, cudaMemLocationTypeHostNumaCurrent);
  if (location.type != cudaMemLocationTypeDevice)
    return cudaCpuDeviceId;
  requireDevice(location.id);
  return location.id;
}

cudaMemLocation locationOf(int place) {
  return {place == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, place};
}

void take(Advice &current, cudaMemoryAdvise advice, const cudaMemLocation &location) {
  if (advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly)
    current.isReadMostly = advice == cudaMemAdviseSetReadMostly;
  else if (advice == cudaMemAdviseSetPreferredLocation)
    current.preferredPlace = placeAt(location);
  else if (advice == cudaMemAdviseUnsetPreferredLocation)
    current.preferredPlace = cudaInvalidDeviceId;
  else if (advice == cudaMemAdviseSetAccessedBy)
    current.accessors |= Advice::bitOf(placeAt(location));
  else
    current.accessors &= ~Advice::bitOf(placeAt(location));
}

void prefetch(Call &call, const void *pointer, size_t size, const cudaMemLocation &location) {
  for (Advice &pages : adviceOver(call, pointer, size))
    pages.lastPrefetchPlace = placeAt(location);
}

/// What holds for all of the pages.
Advice commonAdvice(Call &call, const void *pointer, size_t size) {
  const auto runs = adviceOver(call, pointer, size);
  Advice common = runs.front();
  for (const Advice &pages : runs) {
    common.isReadMostly &= pages.isReadMostly;
    common.accessors &= pages.accessors;
    for (const auto place : {&Advice::preferredPlace, &Advice::lastPrefetchPlace})
      if (common.*place != pages.*place)
        common.*place = cudaInvalidDeviceId;
  }
  return common;
}

void reportAccessors(std::span<int> places, uint32_t accessors) {
  std::ranges::fill(places, cudaInvalidDeviceId);
  auto next = places.begin();
  // The host comes after the devices.
  for (int ordinal = 0; ordinal <= deviceCount() && next != places.end(); ++ordinal) {
    const int place = ordinal < deviceCount() ? ordinal : cudaCpuDeviceId;
    if (accessors & Advice::bitOf(place))
      *next++ = place;
  }
}

void report(void *data, size_t size, const cudaMemRangeAttribute &attribute, const Advice &advice) {
  require(data && size > 0 && size % sizeof(int) == 0);
  if (numberOf(attribute) == cudaMemRangeAttributeAccessedBy)
    return reportAccessors({static_cast<int *>(data), size / sizeof(int)}, advice.accessors);
  const auto typeAt = [](int place) -> int {
    return place == cudaInvalidDeviceId ? cudaMemLocationTypeInvalid : locationOf(place).type;
  };
  const std::pair<int, int> answers[] = {
      {cudaMemRangeAttributeReadMostly, advice.isReadMostly},
      {cudaMemRangeAttributePreferredLocation, advice.preferredPlace},
      {cudaMemRangeAttributePreferredLocationType, typeAt(advice.preferredPlace)},
      {cudaMemRangeAttributePreferredLocationId, advice.preferredPlace},
      {cudaMemRangeAttributeLastPrefetchLocation, advice.lastPrefetchPlace},
      {cudaMemRangeAttributeLastPrefetchLocationType, typeAt(advice.lastPrefetchPlace)},
      {cudaMemRangeAttributeLastPrefetchLocationId, advice.lastPrefetchPlace}};
  require(size == sizeof(int));
  *static_cast<int *>(data) = lookUp(answers, numberOf(attribute));
}

} // namespace

cudaError_t cudaMemAdvise_v2(const void *devPtr, size_t count, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(numberOf(advice) >= cudaMemAdviseSetReadMostly);
    requireUpTo(advice, cudaMemAdviseUnsetAccessedBy);
    for (Advice &pages : adviceOver(call, devPtr, count))
      take(pages, advice, location);
  });
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(devPtr, count, advice, locationOf(device));
}

cudaError_t cudaMemPrefetchAsync_v2(const void *devPtr, size_t count, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return api([&](Call &call) {
    call.stream(stream).refuseIfCapturing();
    require(flags == 0);
    prefetch(call, devPtr, count, location);
  });
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice,
                                 cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(devPtr, count, locationOf(dstDevice), 0, stream);
}

cudaError_t cudaMemPrefetchBatchAsync(void **devPtrs, size_t *sizes, size_t count,
                                      cudaMemLocation *locations, size_t *locationStarts,
                                      size_t numLocations, unsigned long long flags,
                                      cudaStream_t stream) {
  return api([&](Call &call) {
    call.stream(stream).refuseIfCapturing();
    streamForBatch(call, stream);
    require(devPtrs && sizes && flags == 0);
    const Batch batch(count, locations, locationStarts, numLocations);
    for (size_t index = 0; index < count; ++index)
      prefetch(call, devPtrs[index], sizes[index], batch[index]);
  });
}

// What a discarded page holds is undefined, so it may as well stay.
cudaError_t cudaMemDiscardBatchAsync(void **devPtrs, size_t *sizes, size_t count,
                                     unsigned long long flags, cudaStream_t stream) {
  return api([&](Call &call) {
    call.stream(stream).refuseIfCapturing();
    streamForBatch(call, stream);
    require(devPtrs && sizes && count > 0 && flags == 0);
    for (size_t index = 0; index < count; ++index)
      managedAllocation(call, devPtrs[index], sizes[index]);
  });
}

cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **devPtrs, size_t *sizes, size_t count,
                                                cudaMemLocation *locations, size_t *locationStarts,
                                                size_t numLocations, unsigned long long flags,
                                                cudaStream_t stream) {
  return cudaMemPrefetchBatchAsync(devPtrs, sizes, count, locations, locationStarts, numLocations,
                                   flags, stream);
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                      cudaMemRangeAttribute *attributes, size_t numAttributes,
                                      const void *devPtr, size_t count) {
  return api([&](Call &call) {
    require(data && dataSizes && attributes && numAttributes > 0);
    const Advice advice = commonAdvice(call, devPtr, count);
    for (size_t index = 0; index < numAttributes; ++index)
      report(data[index], dataSizes[index], attributes[index], advice);
  });
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize, cudaMemRangeAttribute attribute,
                                     const void *devPtr, size_t count) {
  return cudaMemRangeGetAttributes(&data, &dataSize, &attribute, 1, devPtr, count);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned flags) {
  return api([&](Call &call) {
    call.stream(stream).refuseIfCapturing();
    call.refuseDuringCapture();
    requireOnly(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    // A GPU takes the legacy stream by its name, but not as null.
    const bool isNullStream = !stream && &call.stream(stream) == &call.context.streams.legacy();
    require(!isNullStream || flags != cudaMemAttachSingle);
    // A managed variable is only a part of its module's allocation.
    const Allocation &whole = managedAllocation(call, devPtr, length);
    require(whole.kind != MemoryKind::Managed ||
            (devPtr == whole.pointer() && (length == 0 || length == whole.size)));
  });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device) {
  return forward(cudaMemAdvise, address, bytes, advice, device);
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                        CUmemLocation location) {
  return forward(cudaMemAdvise_v2, address, bytes, advice, location);
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream) {
  return forward(cudaMemPrefetchAsync, address, bytes, device, stream);
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation location,
                               unsigned flags, CUstream stream) {
  return forward(cudaMemPrefetchAsync_v2, address, bytes, location, flags, stream);
}

CUresult cuMemPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count,
                                 CUmemLocation *locations, size_t *locationStarts,
                                 size_t numLocations, unsigned long long flags, CUstream stream) {
  return forward(cudaMemPrefetchBatchAsync, addresses, sizes, count, locations, locationStarts,
                 numLocations, flags, stream);
}

CUresult cuMemDiscardAndPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count,
                                           CUmemLocation *locations, size_t *locationStarts,
                                           size_t numLocations, unsigned long long flags,
                                           CUstream stream) {
  return forward(cudaMemDiscardAndPrefetchBatchAsync, addresses, sizes, count, locations,
                 locationStarts, numLocations, flags, stream);
}

CUresult cuMemDiscardBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count,
                                unsigned long long flags, CUstream stream) {
  return forward(cudaMemDiscardBatchAsync, addresses, sizes, count, flags, stream);
}

CUresult cuMemRangeGetAttribute(void *data, size_t dataSize, CUmem_range_attribute attribute,
                                CUdeviceptr address, size_t bytes) {
  return forward(cudaMemRangeGetAttribute, data, dataSize, attribute, address, bytes);
}

CUresult cuMemRangeGetAttributes(void **data, size_t *dataSizes, CUmem_range_attribute *attributes,
                                 size_t numAttributes, CUdeviceptr address, size_t bytes) {
  return forward(cudaMemRangeGetAttributes, data, dataSizes, attributes, numAttributes, address,
                 bytes);
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes,
                                unsigned flags) {
  return forward(cudaStreamAttachMemAsync, stream, address, bytes, flags);
}
