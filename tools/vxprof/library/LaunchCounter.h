// Counts the instructions of a launch, by address. Each host thread counts by itself and sends what
// it has now and then, so threads share nothing, and a kernel that never ends still has a profile.
#pragma once

#include "isa/backend/Observer.h"
#include "tools/vxprof/library/AccessMeter.h"

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace vx::prof {

/// By the instruction's offset in its image.
using FactsByOffset = std::unordered_map<uint64_t, AccessFacts>;

FactsByOffset readAccessFacts(std::span<const uint8_t> imageFile);

class LaunchCounter final : public isa::LaunchObserver {
public:
  LaunchCounter(tools::RecordWriter &writer, const isa::Launch &launch,
                std::shared_ptr<const FactsByOffset> facts)
      : writer(writer), launch(launch), facts(std::move(facts)) {}

  void setSharedBanks(unsigned count) override { banks = count; }
  isa::StepObserver &forThread(unsigned number) override;

  /// Sends the rest, once the launch has ended.
  void finish();

private:
  class ThreadCounter final : public isa::StepObserver {
  public:
    explicit ThreadCounter(const LaunchCounter &owner);

    void executed(const isa::Step &step) override;
    void flush();

  private:
    struct Entry {
      Site site;
      std::unique_ptr<AccessMeter> meter; ///< Of a memory instruction.
    };

    Entry &entryFor(const isa::Step &step);
    Entry &findOrAdd(uint64_t offset, const isa::Step &step);

    tools::RecordWriter &writer;
    const FactsByOffset &facts;
    const MemoryModel memory;
    const uint64_t queue;
    const uint64_t imageAddress;
    const uint64_t uncountedPc;
    std::unordered_map<uint64_t, Entry> entries;
    std::array<Entry *, 2048> recents{};
    LaneHistogram lanes{};
    uint16_t stepsUntilClock = 0;
    std::chrono::steady_clock::time_point nextFlush;
  };

  tools::RecordWriter &writer;
  const isa::Launch &launch;
  const std::shared_ptr<const FactsByOffset> facts;
  unsigned banks = MemoryModel::kMaxBanks;
  std::mutex mutex;
  std::deque<ThreadCounter> threads;
};

} // namespace vx::prof
