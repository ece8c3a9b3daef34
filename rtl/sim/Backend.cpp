// librtlsim.so: the Verilated GPU behind the interface of isa/backend/Backend.h.
#include "rtl/sim/Checker.h"
#include "rtl/sim/Console.h"
#include "rtl/sim/Gpu.h"
#include "rtl/sim/StepReporter.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace vx::rtl {
namespace {

struct Counter {
  uint32_t counterClass;
  uint32_t csr;
  const char *name;
};

constexpr Counter kCounters[] = {
#define VX_COUNTER(name, counterClass, csr, text) {counterClass, csr, text},
#include "rtl/Counters.def"
};

const Counter *findCounter(uint32_t counterClass, uint32_t csr) {
  const auto *found = std::ranges::find_if(kCounters, [&](const Counter &counter) {
    return counter.csr == csr && counter.counterClass == counterClass;
  });
  return found != std::end(kCounters) ? found : nullptr;
}

/// How often the host looks up from the simulation.
constexpr unsigned kSliceCycles = 256;

class Device final : public isa::Backend {
public:
  explicit Device(const Options &options) : options(options), gpu(options) {
    if (options.lockstep)
      leftovers = std::make_unique<Leftovers>(size);
  }

  ~Device() override {
    if (options.lockstep)
      std::fprintf(stderr, "rtlsim: lockstep: %" PRIu64 " warp instructions agree with simx\n",
                   checkedInstructions);
  }

  isa::DeviceShape shape() const override { return size; }
  void submit(const isa::Launch &launch) override { submitted.push_back(&launch); }
  void advance(std::vector<isa::LaunchEnd> &ended) override {
    for (const isa::Launch *launch : std::exchange(submitted, {}))
      ended.push_back(run(*launch));
  }
  uint64_t cycles() const override { return gpu.cycle(); }
  const char *counterName(uint32_t counterClass, uint32_t csr) const override {
    const Counter *counter = findCounter(counterClass, csr);
    return counter != nullptr ? counter->name : nullptr;
  }

  isa::LaunchEnd run(const isa::Launch &launch) {
    const InterruptGuard guard;
    const uint64_t firstCycle = gpu.cycle();
    isa::Fault fault;
    try {
      fault = simulate(launch);
    } catch (const std::exception &error) {
      // Nothing that the program could compute from here on would be worth having.
      const bool isMismatch = dynamic_cast<const Mismatch *>(&error) != nullptr;
      std::fprintf(stderr, "rtlsim: %s in kernel '%s': %s\n",
                   isMismatch ? "lockstep mismatch" : "cannot go on",
                   readableName(launch.kernelName).c_str(), error.what());
      gpu.closeWaveform();
      std::abort();
    }
    if (InterruptGuard::wasInterrupted())
      gpu.closeWaveform();
    if (fault.kind != isa::FaultKind::None)
      recover();
    return {.launch = &launch, .fault = fault, .cycles = gpu.cycle() - firstCycle};
  }

  std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) override {
    const Counter *counter = findCounter(counterClass, csr);
    if (counter == nullptr || core >= size.cores)
      return std::nullopt;
    const size_t index = counter - kCounters;
    return countsBeforeReset[core][index] + gpu.counter(index, core);
  }

private:
  isa::Fault simulate(const isa::Launch &launch) {
    const uint64_t harts = uint64_t{size.cores} * size.warpsPerCore * isa::kWarpLanes;
    const LaunchMemory memory(launch.memory->all(), harts << launch.dcrs[isa::Dcr::StackLog2]);
    const auto checker = leftovers ? std::make_unique<Checker>(size, launch, *leftovers) : nullptr;
    Dram dram(memory.memory(), options.dram, checker ? &checker->portObserver() : nullptr);
    ProgressLine progress(launch.kernelName);

    const uint64_t firstCycle = gpu.cycle();
    std::unique_ptr<StepReporter> reporter;
    if (launch.observer != nullptr) {
      launch.observer->setSharedBanks(Gpu::sharedBanks());
      reporter = std::make_unique<StepReporter>(launch.observer->forThread(0), memory.memory(),
                                                size.cores, firstCycle);
    }

    gpu.start(launch, memory);
    while (!gpu.run(kSliceCycles, dram, {checker.get(), reporter.get()})) {
      if (InterruptGuard::wasInterrupted() || (launch.stop != nullptr && *launch.stop))
        gpu.stop();
      progress.update(gpu.cycle() - firstCycle);
    }

    const isa::Fault fault = gpu.fault(launch);
    if (checker) {
      checker->finish(fault);
      checkedInstructions += checker->checkedInstructions();
    }
    return fault;
  }

  void recover() {
    for (unsigned core = 0; core < size.cores; ++core)
      for (size_t index = 0; index < std::size(kCounters); ++index)
        countsBeforeReset[core][index] += gpu.counter(index, core);
    if (!leftovers) {
      gpu.reset();
      return;
    }
    // The checker cannot know which of the last instructions took effect, so both start afresh.
    gpu.powerCycle();
    *leftovers = Leftovers(size);
  }

  const isa::DeviceShape size = Gpu::shape();
  const Options options;
  std::vector<const isa::Launch *> submitted;
  Gpu gpu;
  std::vector<std::array<uint64_t, std::size(kCounters)>> countsBeforeReset{size.cores};
  std::unique_ptr<Leftovers> leftovers; ///< Only in lockstep.
  uint64_t checkedInstructions = 0;
};

} // namespace
} // namespace vx::rtl

const char *vx_backend_open(uint32_t version, vx::isa::Backend **backend) {
  using namespace vx::rtl;
  return vx::isa::offer(version, backend, [] { return new Device(Options::fromEnvironment()); });
}
