// The allocator of PyTorch's tensors, for an extension's scratch memory.
#pragma once

#include <c10/core/CachingDeviceAllocator.h>
#include <c10/cuda/CUDAGraphsC10Utils.h>
#include <c10/cuda/CUDAStream.h>

namespace c10::cuda::CUDACachingAllocator {

using CUDAAllocator = DeviceAllocator;

inline CUDAAllocator *get() { return static_cast<CUDAAllocator *>(GetAllocator(kCUDA)); }
inline void *raw_alloc(size_t size) { return get()->raw_allocate(size); }
inline void raw_delete(void *memory) { get()->raw_deallocate(memory); }
inline void emptyCache() { get()->emptyCache(); }

inline void recordStream(const DataPtr &memory, CUDAStream stream) {
  get()->recordStream(memory, stream);
}

} // namespace c10::cuda::CUDACachingAllocator
