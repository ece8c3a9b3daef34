// What the parts of the native library share: the one device, its streams, and CUDA's errors.
#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Stream.h>

#include <cuda_runtime_api.h>

namespace vx::pytorch {

inline constexpr c10::DeviceType kDeviceType = c10::DeviceType::PrivateUse1;

inline c10::Device theDevice() { return {kDeviceType, 0}; }

/// -1 means the current device.
inline void checkIndex(c10::DeviceIndex index) {
  TORCH_CHECK(index <= 0, "there is no device vortex:", int{index}, ", only vortex:0");
}

/// A stream's id is its handle, so the default stream is 0.
inline cudaStream_t handleOf(const c10::Stream &stream) {
  return reinterpret_cast<cudaStream_t>(stream.id());
}

cudaStream_t currentStream();

/// Throws torch.AcceleratorError unless the call succeeded.
void check(cudaError_t error);

/// Waits through waiting.py, so that Ctrl-C works. `function` is one of CUDA's three Synchronize.
void waitInterruptibly(const char *function, const void *handle);

c10::Allocator &deviceAllocator();
c10::Allocator &pinnedAllocator();
bool isPinned(const void *pointer);
/// Keeps the memory, once freed, until the stream has finished with it.
void recordStream(const c10::DataPtr &memory, c10::Stream stream);

} // namespace vx::pytorch
