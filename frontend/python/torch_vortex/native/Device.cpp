// The device as PyTorch's core sees it: streams, events, random generators and the hooks that tie
// them to the allocators. Loading the library registers all of it.

#include "Runtime.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <vortex_ext.h>

#include <array>
#include <mutex>

namespace vx::pytorch {
namespace {

thread_local cudaStream_t threadStream = nullptr;

c10::Stream streamOf(cudaStream_t handle) {
  return c10::Stream(c10::Stream::UNSAFE, theDevice(), reinterpret_cast<c10::StreamId>(handle));
}

/// PyTorch never destroys a stream, so as on CUDA a few are handed out in turn.
cudaStream_t nextPooledStream() {
  static std::mutex mutex;
  static std::array<cudaStream_t, 32> pool{};
  static size_t handedOut = 0;
  const std::lock_guard lock(mutex);
  cudaStream_t &stream = pool[handedOut++ % pool.size()];
  if (!stream)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

bool isReady(cudaError_t answer) {
  if (answer == cudaErrorNotReady)
    return false;
  check(answer);
  return true;
}

cudaEvent_t asEvent(void *event) { return static_cast<cudaEvent_t>(event); }

struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kDeviceType; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return theDevice(); }
  void setDevice(c10::Device device) const override { checkIndex(device.index()); }
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::DeviceCapability getDeviceCapability(c10::Device) const override { return {}; }

  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return theDevice();
  }

  void synchronizeDevice(c10::DeviceIndex index) const override {
    checkIndex(index);
    waitInterruptibly("cudaDeviceSynchronize", nullptr);
  }

  c10::Stream getStream(c10::Device device) const override {
    setDevice(device);
    return streamOf(threadStream);
  }

  c10::Stream getDefaultStream(c10::Device) const override { return streamOf(nullptr); }

  // The device admits kernels in order of arrival, so priorities change nothing.
  c10::Stream getNewStream(c10::Device device, int) const override {
    setDevice(device);
    return streamOf(nextPooledStream());
  }

  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override {
    return getNewStream(device, 0);
  }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    return streamOf(std::exchange(threadStream, handleOf(stream)));
  }

  // Not marked `override`, since older releases of PyTorch lack it.
  // NOLINTNEXTLINE(modernize-use-override)
  void *getStreamNativeHandle(c10::Stream stream) const { return handleOf(stream); }

  bool queryStream(const c10::Stream &stream) const override {
    return isReady(cudaStreamQuery(handleOf(stream)));
  }

  void synchronizeStream(const c10::Stream &stream) const override {
    waitInterruptibly("cudaStreamSynchronize", handleOf(stream));
  }

  void recordDataPtrOnStream(const c10::DataPtr &memory, const c10::Stream &stream) const override {
    recordStream(memory, stream);
  }

  // An event is null until it is first recorded.
  void record(void **event, const c10::Stream &stream, c10::DeviceIndex,
              c10::EventFlag flag) const override {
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
  explicit Generator(uint64_t seed) : CPUGeneratorImpl(seed) {
    device_ = theDevice();
    key_set_ = c10::DispatchKeySet(c10::DispatchKey::PrivateUse1);
  }

  Generator *clone_impl() const override {
    auto *copy = new Generator(current_seed());
    copy->set_state(*get_state());
    return copy;
  }
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return 1; }
  c10::DeviceIndex getCurrentDevice() const override { return 0; }
  void setCurrentDevice(c10::DeviceIndex index) const override { checkIndex(index); }
  c10::Device getDeviceFromPtr(void *) const override { return theDevice(); }
  bool isPinnedPtr(const void *pointer) const override { return isPinned(pointer); }
  c10::Allocator *getPinnedMemoryAllocator() const override { return &pinnedAllocator(); }

  c10::DeviceIndex exchangeDevice(c10::DeviceIndex index) const override {
    checkIndex(index);
    return 0;
  }

  c10::DeviceIndex maybeExchangeDevice(c10::DeviceIndex index) const override {
    return exchangeDevice(index);
  }

  const at::Generator &getDefaultGenerator(c10::DeviceIndex index) const override {
    checkIndex(index);
    static const auto *const generator =
        new at::Generator(at::make_generator<Generator>(c10::detail::getNonDeterministicRandom()));
    return *generator;
  }

  at::Generator getNewGenerator(c10::DeviceIndex index) const override {
    checkIndex(index);
    return at::make_generator<Generator>(c10::default_rng_seed_val);
  }

  void resizePrivateUse1Bytes(const c10::Storage &storage, size_t size) const override {
    TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
    c10::DataPtr memory = deviceAllocator().allocate(size);
    if (const size_t kept = std::min(size, storage.nbytes())) {
      deviceAllocator().copy_data(memory.get(), storage.data(), kept);
      recordStream(storage.data_ptr(), streamOf(threadStream));
    }
    storage.set_data_ptr_noswap(std::move(memory));
    storage.set_nbytes(size);
  }
};

std::string explanationOf(cudaError_t error) {
  if (error == cudaErrorInitializationError)
    return "\nA forked process cannot use its parent's device: use the 'spawn' start method.";
  if (error == cudaErrorNoDevice)
    return "\nStandard error says why. Check VORTEX_DRIVER.";
  vx_device_h device = nullptr;
  std::array<char, 2048> fault{};
  if (vx_device_open(0, &device) == VX_SUCCESS)
    vx_device_get_fault_text(device, fault.data(), fault.size());
  if (!fault.front())
    return "";
  return c10::str("\n", fault.data(), "\nThis process cannot use the device any more.");
}

[[gnu::constructor]] void registerDevice() {
  c10::SetAllocator(kDeviceType, &deviceAllocator());
  c10::impl::registerDeviceGuard(kDeviceType, new Guard);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
}

} // namespace

cudaStream_t currentStream() { return threadStream; }

void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  cudaGetLastError();
  std::string message = c10::str("Vortex error: ", cudaGetErrorString(error), " (",
                                 cudaGetErrorName(error), ")", explanationOf(error));
  throw c10::AcceleratorError({__func__, __FILE__, __LINE__}, error, std::move(message));
}

} // namespace vx::pytorch

/// For Python, which needs the stream at every launch.
extern "C" [[gnu::visibility("default")]] cudaStream_t torchVortexCurrentStream() {
  return vx::pytorch::currentStream();
}
