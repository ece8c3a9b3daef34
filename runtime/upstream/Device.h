// The process's one upstream device: its memory, and the launch that it is running.
#pragma once

#include "isa/backend/Backend.h"
#include "runtime/common/DiscreteDevice.h"
#include "runtime/upstream/Hardware.h"
#include "runtime/upstream/Mirror.h"

#include <memory>
#include <mutex>

namespace vx::upstream {

/// Thread-safe. It has no thread of its own: whoever needs a launch to have ended polls for that.
class Device final : public DiscreteDevice {
public:
  /// Throws a message for the user.
  explicit Device(const std::string &libraryPath);

  const isa::DeviceShape &shape() const { return hardware.shape; }

  /// Once the previous launch's end has been taken.
  void start(const isa::Launch &next);
  /// Waits a moment at most.
  std::optional<isa::LaunchEnd> takeEnd();
  /// After this the device is lost, without a word.
  void close();

  struct Counters {
    uint64_t cycles = 0;
    uint64_t instructions = 0;
  };
  /// Summed over all launches.
  Counters countersOf(uint32_t core);
  uint64_t cycles();

  uint64_t addressLimit() const override { return hardware.addressLimit; }
  std::string whyNotImage(isa::Features needs) const override;
  std::string whyNotBlock(uint64_t threads, uint64_t sharedBytes) const override;
  std::string whyNotLaunch(uint32_t stackLog2, std::span<const uint8_t> arguments) const override;
  void add(const isa::Region &block, bool isShared) override;
  void remove(uint64_t address) override;
  void publish(uint64_t address, uint64_t size) override;
  bool hasUnsentChanges() const override;
  bool refresh(uint64_t address, uint64_t size) override;
  bool share(uint64_t address) override;

private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  /// Gives false if the device is lost, or if `use` loses it.
  template <class Use> bool attempt(Use use);
  void lose(const char *reason);
  void poll(Lock &lock);
  void awaitIdle(Lock &lock);
  void finishLaunch();
  void giveUpIfStopped();
  /// Gives the cycles of the slowest core since the last call.
  uint64_t readCounters();
  /// Upstream's console, which only its own images use.
  std::optional<isa::Region> ioPage() const;

  mutable std::mutex mutex;
  /// Null once the device is lost.
  std::unique_ptr<CommandProcessor> processor;
  const Hardware hardware;
  Mirror mirror;

  /// Null unless it is running.
  const isa::Launch *launch = nullptr;
  std::optional<isa::LaunchEnd> end;
  Clock::time_point launchTime;
  std::optional<Clock::time_point> stopTime;

  /// By core.
  std::vector<Counters> totals;
  std::vector<Counters> lastRead;
  uint64_t totalCycles = 0;
};

} // namespace vx::upstream
