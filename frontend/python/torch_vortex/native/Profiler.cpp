// Gives torch.profiler each operator's time on the device, from an event before it and one after.

#include "Runtime.h"

#include <c10/util/ApproximateClock.h>
#include <torch/csrc/profiler/stubs/base.h>

namespace vx::pytorch {
namespace {

namespace profiler = torch::profiler::impl;

cudaEvent_t handleOf(const profiler::ProfilerVoidEventStub *event) {
  return static_cast<cudaEvent_t>(event->get());
}

struct Events final : profiler::ProfilerStubs {
  bool enabled() const override { return true; }

  void record(c10::DeviceIndex *device, profiler::ProfilerVoidEventStub *event,
              int64_t *hostNanoseconds) const override {
    const c10::Stream stream = currentStream();
    if (device)
      *device = stream.device_index();
    if (hostNanoseconds)
      *hostNanoseconds = c10::getTime();
    cudaEvent_t made = nullptr;
    check(cudaEventCreate(&made));
    event->reset(made, cudaEventDestroy);
    check(cudaEventRecord(made, pytorch::handleOf(stream)));
  }

  /// In microseconds.
  float elapsed(const profiler::ProfilerVoidEventStub *start,
                const profiler::ProfilerVoidEventStub *end) const override {
    check(cudaEventSynchronize(handleOf(start)));
    check(cudaEventSynchronize(handleOf(end)));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, handleOf(start), handleOf(end)));
    return milliseconds * 1000;
  }

  void onEachDevice(std::function<void(int)> action) const override {
    for (c10::DeviceIndex index = 0; index < deviceCount(); ++index) {
      const OnDevice onDevice(index);
      action(index);
    }
  }

  void synchronize() const override { check(cudaDeviceSynchronize()); }

  // These are for NVIDIA's own profilers.
  void mark(const char *) const override {}
  void rangePush(const char *) const override {}
  void rangePop() const override {}
};

} // namespace

void registerProfilerEvents() {
  static Events events;
  if (deviceType() == c10::DeviceType::CUDA)
    profiler::registerCUDAMethods(&events);
  else
    profiler::registerPrivateUse1Methods(&events);
}

} // namespace vx::pytorch
