// libvxprof.so, which libvortex loads into the profiled program. It times launches and copies, and
// has each launch counted.

#include "isa/backend/Tool.h"

#include "isa/instructions/Csr.h"
#include "support/Environment.h"
#include "support/Messages.h"
#include "tools/vxprof/library/LaunchCounter.h"

#include <map>

namespace vx::prof {
namespace {

using isa::Dcr;

constexpr uint32_t kCounterClasses = 8;

thread_local uint64_t currentQueue = 0;
thread_local uint64_t transferBegin = 0;

uint64_t hostNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

LaunchShape shapeOf(const isa::Launch &launch) {
  const isa::DcrFile &dcrs = launch.dcrs;
  return {.grid = {dcrs[Dcr::GridDimX], dcrs[Dcr::GridDimY], dcrs[Dcr::GridDimZ]},
          .block = {dcrs[Dcr::BlockDimX], dcrs[Dcr::BlockDimY], dcrs[Dcr::BlockDimZ]},
          .sharedBytes = isa::dynamicSharedBytes(launch)};
}

/// All that the backend has, since it was opened.
std::vector<Counter> readCounters(const isa::Backend &backend) {
  std::vector<Counter> counters;
  for (uint32_t counterClass = 0; counterClass < kCounterClasses; ++counterClass) {
    for (uint32_t csr = isa::kFirstCounterCsr; csr <= isa::kLastCounterCsr; ++csr) {
      const char *name = backend.counterName(counterClass, csr);
      if (name == nullptr)
        continue;
      Counter &counter = counters.emplace_back(Counter{name});
      for (uint32_t core = 0; core < backend.shape.cores; ++core)
        if (uint64_t value = 0;
            backend.readCounter(backend.device, counterClass, csr, core, &value))
          counter.value += value;
    }
  }
  return counters;
}

class Profiler final : public isa::Tool {
public:
  void deviceOpened(const char *backendName, isa::Backend &backend) override {
    shape = backend.shape;
    // simx counts an instruction as a cycle, which says nothing about time.
    modelsTime = std::string_view(backendName) != "simx";
    send(writer, DeviceOpened{backendName, shape.cores, modelsTime ? shape.clockMhz : 0});
  }

  void allocated(const isa::Allocation &allocation) override {
    const std::lock_guard lock(mutex);
    if (allocation.use == isa::MemoryUse::Host || allocation.use == isa::MemoryUse::Imported)
      hostRanges[allocation.address] = allocation.size;
  }

  void freed(const isa::Allocation &allocation) override {
    const std::lock_guard lock(mutex);
    hostRanges.erase(allocation.address);
    if (allocation.use == isa::MemoryUse::Image)
      images.erase(allocation.address);
  }

  void imageLoaded(std::span<const uint8_t> file, uint64_t address) override {
    const std::lock_guard lock(mutex);
    images[address] = writer.writeImage(file);
  }

  void enteredQueue(uint64_t queue) override { currentQueue = queue; }

  void transferBegan(const isa::Transfer & /*transfer*/) override { transferBegin = now(); }

  void transferEnded(const isa::Transfer &transfer) override {
    const uint64_t bytes = transfer.width * transfer.rows * transfer.slices;
    // As for CUDA's events, the memory port moves a line in a cycle.
    const uint64_t cycles = (bytes + shape.cacheLineBytes - 1) / shape.cacheLineBytes;
    send(writer,
         Copied{kindOf(transfer), bytes, currentQueue, transferBegin, end(transferBegin, cycles)});
  }

  void launch(const isa::Backend &backend, const isa::Launch &launch,
              isa::LaunchResult &result) override {
    const bool isCounted = isChosen(launch.kernelName);
    const uint64_t begin = now();
    send(writer, LaunchBegan{launch.kernelName, imageOf(launch), shapeOf(launch), isCounted,
                             currentQueue, begin});

    LaunchCounter counter(writer, launch);
    isa::Launch observed = launch;
    observed.observer = isCounted ? &counter : nullptr;
    backend.run(backend.device, &observed, &result);

    const uint64_t endTime = end(begin, result.cycles);
    counter.finish();
    send(writer, LaunchEnded{endTime, result.fault.kind, result.cycles, takeCounters(backend)});
  }

private:
  uint64_t nanosecondsOf(uint64_t cycles) const { return cycles * 1000 / shape.clockMhz; }
  uint64_t now() const { return modelsTime ? nanosecondsOf(deviceCycles) : hostNanoseconds(); }

  /// The end of work that has just been done, and that takes the device so many cycles.
  uint64_t end(uint64_t begin, uint64_t cycles) {
    deviceCycles += cycles;
    return modelsTime ? begin + nanosecondsOf(cycles) : hostNanoseconds();
  }

  bool isChosen(const std::string &symbol) const {
    return symbol.find(kernelFilter) != std::string::npos ||
           demangle(symbol).find(kernelFilter) != std::string::npos;
  }

  uint32_t imageOf(const isa::Launch &launch) {
    const std::lock_guard lock(mutex);
    const auto found = images.find(launch.dcrs.address(Dcr::StartAddressLow));
    return found != images.end() ? found->second : LaunchBegan::kNoImage;
  }

  bool isOnHost(uint64_t address) {
    const std::lock_guard lock(mutex);
    const auto next = hostRanges.upper_bound(address);
    return address == 0 || (next != hostRanges.begin() &&
                            address - std::prev(next)->first < std::prev(next)->second);
  }

  CopyKind kindOf(const isa::Transfer &transfer) {
    if (transfer.isFill)
      return CopyKind::Fill;
    const bool toHost = isOnHost(transfer.target.address);
    if (isOnHost(transfer.source.address))
      return toHost ? CopyKind::HostToHost : CopyKind::HostToDevice;
    return toHost ? CopyKind::DeviceToHost : CopyKind::DeviceToDevice;
  }

  /// What the counters have gained since the last call.
  std::vector<Counter> takeCounters(const isa::Backend &backend) {
    if (!modelsTime)
      return {};
    std::vector<Counter> counters = readCounters(backend);
    previousCounts.resize(counters.size());
    for (size_t index = 0; index < counters.size(); ++index) {
      counters[index].value -= previousCounts[index];
      previousCounts[index] += counters[index].value;
    }
    return counters;
  }

  tools::RecordWriter writer;
  const std::string kernelFilter{environment::variable(kKernelFilterVariable)};
  isa::DeviceShape shape;
  bool modelsTime = false;
  std::atomic<uint64_t> deviceCycles = 0;
  std::vector<uint64_t> previousCounts;

  std::mutex mutex;
  std::map<uint64_t, uint32_t> images;     ///< Their numbers, by address.
  std::map<uint64_t, uint64_t> hostRanges; ///< Their sizes, by address.
};

} // namespace
} // namespace vx::prof

const char *vx_tool_attach(uint32_t version, vx::isa::Tool **tool) {
  if (version > vx::isa::kToolVersion)
    return "this vxprof is older than the program; use that of the vxcc that built it";
  try {
    *tool = new vx::prof::Profiler;
    return nullptr;
  } catch (const std::exception &error) {
    static const std::string message = error.what();
    return message.c_str();
  }
}
