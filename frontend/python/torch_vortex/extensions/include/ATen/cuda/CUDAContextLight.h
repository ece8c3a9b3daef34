// The devices' properties, and handles of cuBLAS that follow the current stream.
#pragma once

#include <ATen/cuda/Exceptions.h>
#include <c10/cuda/CUDACachingAllocator.h>

#include <cublasLt.h>

#include <map>
#include <vector>

namespace at::cuda {

inline int64_t getNumGPUs() { return c10::cuda::device_count(); }
inline bool is_available() { return getNumGPUs() > 0; }
inline c10::Allocator *getCUDADeviceAllocator() { return c10::cuda::CUDACachingAllocator::get(); }

inline cudaDeviceProp *getDeviceProperties(c10::DeviceIndex index) {
  static std::vector<cudaDeviceProp> devices = [] {
    std::vector<cudaDeviceProp> all(getNumGPUs());
    for (size_t each = 0; each < all.size(); ++each)
      C10_CUDA_CHECK(cudaGetDeviceProperties(&all[each], each));
    return all;
  }();
  TORCH_CHECK(index < getNumGPUs(), "there is no device cuda:", int{index});
  return &devices[index < 0 ? c10::cuda::current_device() : index];
}

inline cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(-1); }
inline int warp_size() { return getCurrentDeviceProperties()->warpSize; }

inline bool canDeviceAccessPeer(c10::DeviceIndex index, c10::DeviceIndex peer) {
  int canAccess = 0;
  C10_CUDA_CHECK(cudaDeviceCanAccessPeer(&canAccess, index, peer));
  return canAccess;
}

inline cublasHandle_t getCurrentCUDABlasHandle(bool = true) {
  thread_local std::map<c10::DeviceIndex, cublasHandle_t> handles;
  cublasHandle_t &handle = handles[c10::cuda::current_device()];
  if (!handle)
    TORCH_CUDABLAS_CHECK(cublasCreate(&handle));
  TORCH_CUDABLAS_CHECK(cublasSetStream(handle, c10::cuda::getCurrentCUDAStream()));
  return handle;
}

inline cublasLtHandle_t getCurrentCUDABlasLtHandle() {
  return reinterpret_cast<cublasLtHandle_t>(getCurrentCUDABlasHandle());
}

} // namespace at::cuda
