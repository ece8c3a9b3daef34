// The devices as PyTorch's core sees them: streams, events, random generators and the hooks that
// tie them to the allocators. torchVortexRegister registers all of it.

#include "Runtime.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/TensorOptions.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <vortex_ext.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

namespace vx::pytorch {
namespace {

c10::DeviceType chosenType = c10::DeviceType::PrivateUse1;
thread_local std::array<cudaStream_t, kMaxDevices> threadStreams{};

c10::Stream streamOf(c10::DeviceIndex index, cudaStream_t handle) {
  return c10::Stream(c10::Stream::UNSAFE, {deviceType(), index},
                     reinterpret_cast<c10::StreamId>(handle));
}

/// PyTorch never destroys a stream, so as on CUDA a few are handed out in turn.
c10::Stream nextPooledStream(c10::DeviceIndex index) {
  struct Pool {
    std::array<cudaStream_t, 32> streams{};
    size_t handedOut = 0;
  };
  static std::mutex mutex;
  static std::array<Pool, kMaxDevices> pools;
  const std::lock_guard lock(mutex);
  const OnDevice onDevice(index);
  Pool &pool = pools[index];
  cudaStream_t &stream = pool.streams[pool.handedOut++ % pool.streams.size()];
  if (!stream)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return streamOf(index, stream);
}

/// Gives the one that was current.
c10::DeviceIndex makeCurrent(c10::DeviceIndex index) {
  const c10::DeviceIndex previous = currentDevice().index();
  if (resolve(index) != previous)
    check(cudaSetDevice(index));
  return previous;
}

bool isReady(cudaError_t answer) {
  if (answer == cudaErrorNotReady)
    return false;
  check(answer);
  return true;
}

cudaEvent_t asEvent(void *event) { return static_cast<cudaEvent_t>(event); }

struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return deviceType(); }
  c10::DeviceIndex deviceCount() const noexcept override { return pytorch::deviceCount(); }
  c10::Device getDevice() const override { return currentDevice(); }
  void setDevice(c10::Device device) const override { makeCurrent(device.index()); }
  c10::DeviceCapability getDeviceCapability(c10::Device) const override { return {}; }

  void uncheckedSetDevice(c10::Device device) const noexcept override {
    if (deviceCount() > 1 && cudaSetDevice(device.index()) != cudaSuccess)
      cudaGetLastError();
  }

  c10::Device exchangeDevice(c10::Device device) const override {
    return {deviceType(), makeCurrent(device.index())};
  }

  void synchronizeDevice(c10::DeviceIndex index) const override {
    const OnDevice onDevice(resolve(index));
    waitInterruptibly("cudaDeviceSynchronize", nullptr);
  }

  c10::Stream getStream(c10::Device device) const override {
    const c10::DeviceIndex index = resolve(device.index());
    return streamOf(index, threadStreams[index]);
  }

  c10::Stream getDefaultStream(c10::Device device) const override {
    return streamOf(resolve(device.index()), nullptr);
  }

  // Priorities change nothing.
  c10::Stream getNewStream(c10::Device device, int) const override {
    return nextPooledStream(resolve(device.index()));
  }

  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override {
    return getNewStream(device, 0);
  }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    const c10::DeviceIndex index = resolve(stream.device_index());
    return streamOf(index, std::exchange(threadStreams[index], handleOf(stream)));
  }

  // Not marked `override`, since older releases of PyTorch lack it.
  // NOLINTNEXTLINE(modernize-use-override)
  void *getStreamNativeHandle(c10::Stream stream) const { return handleOf(stream); }

  bool queryStream(const c10::Stream &stream) const override {
    const OnDevice onDevice(stream.device_index());
    return isReady(cudaStreamQuery(handleOf(stream)));
  }

  void synchronizeStream(const c10::Stream &stream) const override {
    const OnDevice onDevice(stream.device_index());
    waitInterruptibly("cudaStreamSynchronize", handleOf(stream));
  }

  void recordDataPtrOnStream(const c10::DataPtr &memory, const c10::Stream &stream) const override {
    recordStream(memory, stream);
  }

  // An event is null until it is first recorded.
  void record(void **event, const c10::Stream &stream, c10::DeviceIndex,
              c10::EventFlag flag) const override {
    const OnDevice onDevice(stream.device_index());
    const bool isTimed = flag == c10::EventFlag::BACKEND_DEFAULT;
    if (!*event)
      check(cudaEventCreateWithFlags(reinterpret_cast<cudaEvent_t *>(event),
                                     isTimed ? cudaEventDefault : cudaEventDisableTiming));
    check(cudaEventRecord(asEvent(*event), handleOf(stream)));
  }

  void destroyEvent(void *event, c10::DeviceIndex) const noexcept override {
    if (event && cudaEventDestroy(asEvent(event)) != cudaSuccess)
      cudaGetLastError();
  }

  void block(void *event, const c10::Stream &stream) const override {
    const OnDevice onDevice(stream.device_index());
    if (event)
      check(cudaStreamWaitEvent(handleOf(stream), asEvent(event), 0));
  }

  bool queryEvent(void *event) const override {
    return !event || isReady(cudaEventQuery(asEvent(event)));
  }

  void synchronizeEvent(void *event) const override {
    if (event)
      waitInterruptibly("cudaEventSynchronize", event);
  }

  double elapsedTime(void *start, void *end, c10::DeviceIndex) const override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, asEvent(start), asEvent(end)));
    return milliseconds;
  }
};

/// The CPU's generator under this device's name. random.py draws from its state.
struct Generator final : at::CPUGeneratorImpl {
  Generator(c10::DeviceIndex index, uint64_t seed) : CPUGeneratorImpl(seed) {
    device_ = {deviceType(), index};
    key_set_ = c10::DispatchKeySet(c10::computeDispatchKey({}, c10::kStrided, device_));
  }

  Generator *clone_impl() const override {
    auto *copy = new Generator(device_.index(), current_seed());
    copy->set_state(*get_state());
    return copy;
  }
};

template <class Interface> struct Hooks : Interface {
  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return pytorch::deviceCount(); }
  c10::DeviceIndex getCurrentDevice() const override { return currentDevice().index(); }
  void setCurrentDevice(c10::DeviceIndex index) const override { makeCurrent(index); }
  bool isPinnedPtr(const void *pointer) const override { return isPinned(pointer); }
  c10::Allocator *getPinnedMemoryAllocator() const override { return &pinnedAllocator(); }

  c10::Device getDeviceFromPtr(void *pointer) const override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, pointer));
    return {deviceType(), resolve(static_cast<c10::DeviceIndex>(attributes.device))};
  }

  c10::DeviceIndex exchangeDevice(c10::DeviceIndex index) const override {
    return makeCurrent(index);
  }

  c10::DeviceIndex maybeExchangeDevice(c10::DeviceIndex index) const override {
    return exchangeDevice(index);
  }

  const at::Generator &getDefaultGenerator(c10::DeviceIndex index) const override {
    static const auto *const generators = [] {
      auto *made = new std::vector<at::Generator>;
      for (c10::DeviceIndex each = 0; each < pytorch::deviceCount(); ++each)
        made->push_back(
            at::make_generator<Generator>(each, c10::detail::getNonDeterministicRandom()));
      return made;
    }();
    return (*generators)[resolve(index)];
  }

  at::Generator getNewGenerator(c10::DeviceIndex index) const override {
    return at::make_generator<Generator>(resolve(index), c10::default_rng_seed_val);
  }
};

struct OwnHooks final : Hooks<at::PrivateUse1HooksInterface> {
  void resizePrivateUse1Bytes(const c10::Storage &storage, size_t size) const override {
    resizeStorage(storage, size);
  }
};

struct CudaHooks final : Hooks<at::CUDAHooksInterface> {
  bool hasCUDA() const override { return true; }
  int getNumGPUs() const override { return pytorch::deviceCount(); }
  c10::DeviceIndex current_device() const override { return getCurrentDevice(); }
  c10::Allocator *getCUDADeviceAllocator() const override { return &deviceAllocator(); }
  std::string showConfig() const override { return "  - CUDA means Vortex\n"; }
  void deviceSynchronize(c10::DeviceIndex index) const override {
    Guard().synchronizeDevice(index);
  }
};

/// PyTorch looks for CUDA's hooks once, while it is imported, and keeps a placeholder on the heap
/// if there are none. Ours take its place.
void replaceCudaHooks() {
  static_assert(sizeof(CudaHooks) == sizeof(at::CUDAHooksInterface));
  auto *placeholder = const_cast<at::CUDAHooksInterface *>(&at::detail::getCUDAHooks());
  std::destroy_at(placeholder);
  new (placeholder) CudaHooks;
}

std::string explanationOf(cudaError_t error) {
  if (error == cudaErrorInitializationError)
    return "\nA forked process cannot use its parent's device: use the 'spawn' start method.";
  if (error == cudaErrorNoDevice)
    return "\nStandard error says why. Check VORTEX_DRIVER and VORTEX_DEVICES.";
  vx_device_h device = nullptr;
  std::array<char, 2048> fault{};
  int index = 0;
  if (cudaGetDevice(&index) == cudaSuccess && vx_device_open(index, &device) == VX_SUCCESS)
    vx_device_get_fault_text(device, fault.data(), fault.size());
  if (!fault.front())
    return "";
  return c10::str("\n", fault.data(), "\nThis process cannot use the device any more.");
}

} // namespace

c10::DeviceType deviceType() { return chosenType; }

c10::DeviceIndex deviceCount() {
  static const uint32_t count = [] {
    uint32_t found = 0;
    vx_device_count(&found);
    return std::clamp<uint32_t>(found, 1, kMaxDevices);
  }();
  return static_cast<c10::DeviceIndex>(count);
}

c10::Device currentDevice() {
  int index = 0;
  // A process that cannot use CUDA hears of it from the next call that does some work.
  if (deviceCount() > 1 && cudaGetDevice(&index) != cudaSuccess)
    cudaGetLastError();
  return {deviceType(), static_cast<c10::DeviceIndex>(index)};
}

c10::DeviceIndex resolve(c10::DeviceIndex index) {
  TORCH_CHECK(index < deviceCount(), "there is no device ", c10::Device(deviceType(), index),
              ", since VORTEX_DEVICES gives only ", int{deviceCount()});
  return index < 0 ? currentDevice().index() : index;
}

OnDevice::OnDevice(c10::DeviceIndex index) noexcept {
  const c10::DeviceIndex current = currentDevice().index();
  if (index >= 0 && index != current && cudaSetDevice(index) == cudaSuccess)
    previous = static_cast<unsigned char>(current);
}

OnDevice::~OnDevice() {
  if (previous >= 0)
    cudaSetDevice(previous);
}

c10::Stream currentStream() {
  const c10::DeviceIndex index = currentDevice().index();
  return streamOf(index, threadStreams[index]);
}

void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  cudaGetLastError();
  std::string message = c10::str("Vortex error: ", cudaGetErrorString(error), " (",
                                 cudaGetErrorName(error), ")", explanationOf(error));
  throw c10::AcceleratorError({__func__, __FILE__, __LINE__}, error, std::move(message));
}

} // namespace vx::pytorch

extern "C" [[gnu::visibility("default")]] void torchVortexRegister(bool isCuda) {
  using namespace vx::pytorch;
  if (isCuda) {
    chosenType = c10::DeviceType::CUDA;
    replaceCudaHooks();
  } else {
    at::RegisterPrivateUse1HooksInterface(new OwnHooks);
  }
  c10::SetAllocator(deviceType(), &deviceAllocator());
  c10::impl::registerDeviceGuard(deviceType(), new Guard);
  registerTensorOperators();
  registerProfilerEvents();
}

/// For Python, which needs the stream at every launch.
extern "C" [[gnu::visibility("default")]] cudaStream_t torchVortexCurrentStream() {
  return vx::pytorch::handleOf(vx::pytorch::currentStream());
}

extern "C" [[gnu::visibility("default")]] int torchVortexCurrentDevice() {
  return vx::pytorch::currentDevice().index();
}

extern "C" [[gnu::visibility("default")]] int torchVortexDeviceCount() {
  return vx::pytorch::deviceCount();
}
