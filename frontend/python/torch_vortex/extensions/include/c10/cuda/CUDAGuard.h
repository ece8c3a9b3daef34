// Guards that make a device or a stream current: PyTorch's generic ones, with CUDA's spellings.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

namespace c10::cuda {

inline Device requireCuda(Device device) {
  TORCH_CHECK(device.is_cuda(), "a CUDA guard needs a CUDA device, but got ", device);
  return device;
}

struct CUDAGuard : DeviceGuard {
  explicit CUDAGuard(Device device) : DeviceGuard(requireCuda(device)) {}
  explicit CUDAGuard(DeviceIndex index) : DeviceGuard(Device(kCUDA, index)) {}

  void set_device(Device device) { reset_device(requireCuda(device)); }
};

struct OptionalCUDAGuard : OptionalDeviceGuard {
  OptionalCUDAGuard() = default;

  explicit OptionalCUDAGuard(std::optional<Device> device) {
    if (device)
      set_device(*device);
  }

  explicit OptionalCUDAGuard(std::optional<DeviceIndex> index) {
    if (index)
      set_index(*index);
  }

  void set_device(Device device) { reset_device(requireCuda(device)); }
  void set_index(DeviceIndex index) { reset_device({kCUDA, index}); }
};

struct CUDAStreamGuard : StreamGuard {
  using StreamGuard::StreamGuard;

  CUDAStream original_stream() const { return CUDAStream(StreamGuard::original_stream()); }
  CUDAStream current_stream() const { return CUDAStream(StreamGuard::current_stream()); }
};

using OptionalCUDAStreamGuard = OptionalStreamGuard;

struct CUDAMultiStreamGuard : MultiStreamGuard {
  explicit CUDAMultiStreamGuard(ArrayRef<CUDAStream> streams)
      : MultiStreamGuard(std::vector<Stream>(streams.begin(), streams.end())) {}
};

} // namespace c10::cuda
