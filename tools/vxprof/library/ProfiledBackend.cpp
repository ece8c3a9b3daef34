#include "tools/vxprof/library/ProfiledBackend.h"

#include "isa/instructions/Csr.h"
#include "support/Environment.h"
#include "support/Messages.h"

namespace vx::prof {
namespace {

using isa::Dcr;

constexpr uint32_t kCounterClasses = 8;
constexpr uint64_t kPatienceCycles = 4 << 20;

LaunchShape shapeOf(const isa::Launch &launch) {
  const isa::DcrFile &dcrs = launch.dcrs;
  return {.grid = {dcrs[Dcr::GridDimX], dcrs[Dcr::GridDimY], dcrs[Dcr::GridDimZ]},
          .block = {dcrs[Dcr::BlockDimX], dcrs[Dcr::BlockDimY], dcrs[Dcr::BlockDimZ]},
          .sharedBytes = launch.dynamicSharedBytes};
}

/// All that the backend has, since it was opened.
std::vector<Counter> readCounters(isa::Backend &backend) {
  std::vector<Counter> counters;
  for (uint32_t counterClass = 0; counterClass < kCounterClasses; ++counterClass) {
    for (uint32_t csr = isa::kFirstCounterCsr; csr <= isa::kLastCounterCsr; ++csr) {
      const char *name = backend.counterName(counterClass, csr);
      if (name == nullptr)
        continue;
      Counter &counter = counters.emplace_back(Counter{name});
      for (uint32_t core = 0; core < backend.shape().cores; ++core)
        counter.value += backend.readCounter(counterClass, csr, core).value_or(0);
    }
  }
  return counters;
}

} // namespace

uint64_t Recording::now() const {
  if (modelsTime)
    return nanosecondsOf(deviceCycles);
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Recording::advanceTo(uint64_t cycles) {
  uint64_t known = deviceCycles;
  while (known < cycles && !deviceCycles.compare_exchange_weak(known, cycles))
    continue;
}

void Recording::addImage(uint64_t address, std::span<const uint8_t> file) {
  const std::lock_guard lock(mutex);
  images[address] = {writer.writeImage(file),
                     std::make_shared<FactsByOffset>(readAccessFacts(file))};
}

void Recording::removeImage(uint64_t address) {
  const std::lock_guard lock(mutex);
  images.erase(address);
}

Recording::Image Recording::imageAt(uint64_t address) {
  const std::lock_guard lock(mutex);
  const auto found = images.find(address);
  return found != images.end() ? found->second : Image();
}

ProfiledBackend::ProfiledBackend(std::unique_ptr<isa::Backend> device, Recording &recording)
    : device(std::move(device)), recording(recording),
      kernelFilter(environment::variable(kKernelFilterVariable)) {}

void ProfiledBackend::advance(std::vector<isa::LaunchEnd> &ended) {
  for (; !held.empty() && mayStartAnother(); held.pop_front())
    start(*held.front());

  const size_t first = ended.size();
  const uint64_t firstCycle = device->cycles();
  device->advance(ended);
  ownCycles += device->cycles() - firstCycle;
  recording.advanceTo(ownCycles);

  for (isa::LaunchEnd &end : std::span(ended).subspan(first)) {
    const uint64_t time = now();
    const auto launch = std::ranges::find(running, end.launch,
                                          [](const Running &known) { return &known.observed; });
    end.launch = &launch->original;
    launch->counter.finish();
    send(recording.writer,
         LaunchEnded{time, end.fault.kind, end.cycles, takeCounters(), end.launch->queue});
    running.erase(launch);
  }
}

uint64_t ProfiledBackend::now() const {
  return recording.modelsTime ? recording.nanosecondsOf(ownCycles) : recording.now();
}

bool ProfiledBackend::mayStartAnother() const {
  return running.empty() || !recording.modelsTime ||
         device->cycles() - lastStartCycle >= kPatienceCycles;
}

void ProfiledBackend::start(const isa::Launch &launch) {
  if (running.empty()) {
    lastStartCycle = device->cycles();
    ownCycles = recording.cycles();
  }
  const bool isCounted = isChosen(launch.kernelName);
  const Recording::Image image = recording.imageAt(launch.imageAddress);
  send(recording.writer, LaunchBegan{launch.kernelName, image.number, shapeOf(launch), isCounted,
                                     launch.queue, now()});
  Running &started = running.emplace_back(launch, recording.writer, image);
  started.observed.observer = isCounted ? &started.counter : nullptr;
  device->submit(started.observed);
}

bool ProfiledBackend::isChosen(const std::string &symbol) const {
  return symbol.find(kernelFilter) != std::string::npos ||
         demangle(symbol).find(kernelFilter) != std::string::npos;
}

/// What the counters have gained since the last call.
std::vector<Counter> ProfiledBackend::takeCounters() {
  if (!recording.modelsTime)
    return {};
  std::vector<Counter> counters = readCounters(*device);
  previousCounts.resize(counters.size());
  for (size_t index = 0; index < counters.size(); ++index) {
    counters[index].value -= previousCounts[index];
    previousCounts[index] += counters[index].value;
  }
  return counters;
}

} // namespace vx::prof
