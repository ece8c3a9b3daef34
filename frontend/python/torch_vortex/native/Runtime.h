// What the parts of the native library share: the devices, their streams, and CUDA's errors.
#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Storage.h>
#include <c10/core/Stream.h>

#include <cuda_runtime_api.h>

namespace vx::pytorch {

/// PrivateUse1, or CUDA where that means Vortex. A CPU build of PyTorch leaves both vacant.
c10::DeviceType deviceType();

inline constexpr size_t kMaxDevices = 8;

/// Opens no device, so a process may still fork. If there is none, the first CUDA call says why.
c10::DeviceIndex deviceCount();
/// It is CUDA's, so that CUDA code in the same process agrees.
c10::Device currentDevice();
/// Refuses an index that names no device, and resolves -1, which means the current one.
c10::DeviceIndex resolve(c10::DeviceIndex index);

/// Makes a device current for a while. It cannot throw, and leaves errors to the next call.
class OnDevice {
public:
  explicit OnDevice(c10::DeviceIndex index) noexcept;
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;
  ~OnDevice();

private:
  int previous = -1; ///< Negative if nothing has changed.
};

/// A stream's id is its handle, so each device's default stream is 0.
inline cudaStream_t handleOf(const c10::Stream &stream) {
  return reinterpret_cast<cudaStream_t>(stream.id());
}

/// That of the current device.
c10::Stream currentStream();

/// Throws torch.AcceleratorError unless the call succeeded.
void check(cudaError_t error);

/// Waits through waiting.py, so that Ctrl-C works. `function` is one of CUDA's three Synchronize.
void waitInterruptibly(const char *function, const void *handle);

c10::Allocator &deviceAllocator();
c10::Allocator &pinnedAllocator();
/// Keeps as many of its bytes as fit.
void resizeStorage(const c10::Storage &storage, size_t size);
bool isPinned(const void *pointer);
/// Keeps the memory, once freed, until the stream has finished with it.
void recordStream(const c10::DataPtr &memory, c10::Stream stream);

void registerTensorOperators();
void registerProfilerEvents();

} // namespace vx::pytorch
