// Stands between libvortex and the device. It times each launch, and has its instructions counted.
//
// The device's own counters cannot tell launches apart. So where it has them, a launch waits for
// those before it, until they have taken so long that they may be waiting for it.
#pragma once

#include "tools/vxprof/library/LaunchCounter.h"

#include <list>
#include <map>

namespace vx::prof {

/// What the profiler's parts share. Thread-safe.
class Recording {
public:
  tools::RecordWriter writer;
  /// Set once, before any launch or copy.
  isa::DeviceShape shape;
  bool modelsTime = false;

  /// In nanoseconds, on the device's clock if it has one.
  uint64_t now() const;
  uint64_t nanosecondsOf(uint64_t cycles) const { return cycles * 1000 / shape.clockMhz; }
  void spend(uint64_t cycles) { deviceCycles += cycles; }
  /// The clock is that of the device that is furthest ahead.
  uint64_t cycles() const { return deviceCycles; }
  void advanceTo(uint64_t cycles);

  struct Image {
    uint32_t number = LaunchBegan::kNoImage;
    std::shared_ptr<const FactsByOffset> facts = std::make_shared<FactsByOffset>();
  };

  void addImage(uint64_t address, std::span<const uint8_t> file);
  void removeImage(uint64_t address);
  Image imageAt(uint64_t address);

private:
  std::atomic<uint64_t> deviceCycles = 0;
  std::mutex mutex;
  std::map<uint64_t, Image> images; ///< By address.
};

class ProfiledBackend final : public isa::Backend {
public:
  ProfiledBackend(std::unique_ptr<isa::Backend> device, Recording &recording);

  isa::DeviceShape shape() const override { return device->shape(); }
  void submit(const isa::Launch &launch) override { held.push_back(&launch); }
  void advance(std::vector<isa::LaunchEnd> &ended) override;

  uint64_t cycles() const override { return device->cycles(); }
  std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) override {
    return device->readCounter(counterClass, csr, core);
  }
  const char *counterName(uint32_t counterClass, uint32_t csr) const override {
    return device->counterName(counterClass, csr);
  }

private:
  struct Running {
    Running(const isa::Launch &launch, tools::RecordWriter &writer, const Recording::Image &image)
        : original(launch), observed(launch), counter(writer, launch, image.facts) {}

    const isa::Launch &original;
    isa::Launch observed;
    LaunchCounter counter;
  };

  uint64_t now() const;
  bool mayStartAnother() const;
  void start(const isa::Launch &launch);
  bool isChosen(const std::string &symbol) const;
  std::vector<Counter> takeCounters();

  const std::unique_ptr<isa::Backend> device;
  Recording &recording;
  const std::string kernelFilter;
  std::deque<const isa::Launch *> held;
  std::list<Running> running;
  /// This device's, on the recording's clock. Other devices do not move it while it has launches.
  uint64_t ownCycles = 0;
  uint64_t lastStartCycle = 0;
  std::vector<uint64_t> previousCounts;
};

} // namespace vx::prof
