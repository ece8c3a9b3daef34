// Which device is current. The CUDA runtime holds that, for PyTorch too.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/core/impl/GPUTrace.h>
#include <c10/cuda/CUDAException.h>

namespace c10::cuda {

/// What torch_vortex has registered.
inline const c10::impl::DeviceGuardImplInterface &vortexBackend() {
  return *c10::impl::getDeviceGuardImpl(kCUDA);
}

inline DeviceIndex device_count() noexcept { return vortexBackend().deviceCount(); }
inline DeviceIndex device_count_ensure_non_zero() { return device_count(); }
inline DeviceIndex current_device() { return vortexBackend().getDevice().index(); }
inline void set_device(DeviceIndex index, bool = false) {
  vortexBackend().setDevice({kCUDA, index});
}
inline void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }
inline void stream_synchronize(cudaStream_t stream) {
  C10_CUDA_CHECK(cudaStreamSynchronize(stream));
}

inline void memcpy_and_sync(void *to, const void *from, int64_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  C10_CUDA_CHECK(cudaMemcpyAsync(to, from, size, kind, stream));
  stream_synchronize(stream);
}

inline cudaError_t GetDeviceCount(int *count) { return cudaGetDeviceCount(count); }
inline cudaError_t SetDevice(DeviceIndex index, bool = false) { return cudaSetDevice(index); }
inline cudaError_t MaybeSetDevice(DeviceIndex index) { return SetDevice(index); }

inline cudaError_t GetDevice(DeviceIndex *index) {
  *index = current_device();
  return cudaSuccess;
}

inline DeviceIndex ExchangeDevice(DeviceIndex index) {
  return vortexBackend().exchangeDevice({kCUDA, index}).index();
}

inline DeviceIndex MaybeExchangeDevice(DeviceIndex index) { return ExchangeDevice(index); }

} // namespace c10::cuda
