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
  return forwardWithoutContext(cudaMemPoolCreate, pool, properties);
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return forwardWithoutContext(cudaMemPoolDestroy, pool);
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep) {
  return forwardWithoutContext(cudaMemPoolTrimTo, pool, bytesToKeep);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return forwardWithoutContext(cudaMemPoolSetAttribute, pool, attribute, value);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return forwardWithoutContext(cudaMemPoolGetAttribute, pool, attribute, value);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *descriptors, size_t count) {
  return forwardWithoutContext(cudaMemPoolSetAccess, pool, descriptors, count);
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
  return forwardWithoutContext(cudaMemPoolGetAccess, flags, pool, location);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream) {
  return forward(cudaMallocFromPoolAsync, address, bytes, pool, stream);
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                CUmemAllocationType type) {
  return forwardWithoutContext(cudaMemGetDefaultMemPool, pool, location, type);
}

CUresult cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  return forwardWithoutContext(cudaMemGetMemPool, pool, location, type);
}

CUresult cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool) {
  return forwardWithoutContext(cudaMemSetMemPool, location, type, pool);
}
