// The driver API's memory pools, which are the runtime API's.

#include "runtime/cuda/Driver.h"

#include <bit>
#include <span>

using namespace vx::cuda;

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  return forwardWithoutContext(cudaDeviceGetDefaultMemPool, pool, device);
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  return forwardWithoutContext(cudaDeviceGetMemPool, pool, device);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return forwardWithoutContext(cudaDeviceSetMemPool, device, pool);
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  const auto create = [&] {
    const auto same = std::bit_cast<cudaMemPoolProps>(required(properties));
    return cudaMemPoolCreate(pool, &same);
  };
  return driverApi(create, Needs::Initialization);
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return forwardWithoutContext(cudaMemPoolDestroy, pool);
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep) {
  return forwardWithoutContext(cudaMemPoolTrimTo, pool, bytesToKeep);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return forwardWithoutContext(cudaMemPoolSetAttribute, pool,
                               convertEnum<cudaMemPoolAttr>(attribute), value);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return forwardWithoutContext(cudaMemPoolGetAttribute, pool,
                               convertEnum<cudaMemPoolAttr>(attribute), value);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *descriptors, size_t count) {
  const auto set = [&] {
    require(descriptors || count == 0);
    std::vector<cudaMemAccessDesc> same;
    for (const CUmemAccessDesc &access : std::span(descriptors, count))
      same.push_back(std::bit_cast<cudaMemAccessDesc>(access));
    return cudaMemPoolSetAccess(pool, same.data(), count);
  };
  return driverApi(set, Needs::Initialization);
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
  const auto get = [&] {
    auto place = std::bit_cast<cudaMemLocation>(required(location));
    cudaMemAccessFlags access = cudaMemAccessFlagsProtNone;
    const cudaError_t error = cudaMemPoolGetAccess(&access, pool, &place);
    required(flags) = convertEnum<CUmemAccess_flags>(access);
    return error;
  };
  return driverApi(get, Needs::Initialization);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream) {
  return driverApi([&] {
    require(address != nullptr);
    void *pointer = nullptr;
    const cudaError_t error = cudaMallocFromPoolAsync(&pointer, bytes, pool, stream);
    *address = addressOf(pointer);
    return error;
  });
}
