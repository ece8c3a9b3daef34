// What vxprof's library tells vxprof. A process sends DeviceOpened first. Each launch is a
// LaunchBegan, any number of Counts and a LaunchEnded, all with its queue. Other queues' messages
// may come between any two of them.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "isa/backend/Fault.h"
#include "tools/common/Records.h"

#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace vx::prof {

/// Only kernels with this text in their names are counted.
inline constexpr const char *kKernelFilterVariable = "VORTEX_PROF_KERNEL";

enum class Space : uint8_t {
  Global,
  Shared,
  Stack,
  Constant, ///< A kernel's arguments, and the read-only part of its image.
};
inline constexpr size_t kSpaceCount = 4;

/// The same accesses by NVIDIA's rules: sectors of global memory, or passes of shared memory.
struct NvidiaCost {
  uint64_t taken = 0;
  uint64_t fewest = 0;

  static auto fields(auto &self) { return std::tie(self.taken, self.fewest); }

  NvidiaCost &operator+=(const NvidiaCost &other) {
    taken += other.taken;
    fewest += other.fewest;
    return *this;
  }
  bool operator==(const NvidiaCost &) const = default;
};

/// The work that memory instructions have made for one space.
struct Traffic {
  uint64_t accesses = 0; ///< One for a whole warp.
  uint64_t transactions = 0;
  /// What would have sufficed, had the bytes of each access lain together.
  uint64_t fewestTransactions = 0;
  uint64_t bytes = 0;
  NvidiaCost nvidia = {};

  static auto fields(auto &self) {
    return std::tie(self.accesses, self.transactions, self.fewestTransactions, self.bytes,
                    self.nvidia);
  }

  Traffic &operator+=(const Traffic &other) {
    accesses += other.accesses;
    transactions += other.transactions;
    fewestTransactions += other.fewestTransactions;
    bytes += other.bytes;
    nvidia += other.nvidia;
    return *this;
  }
  bool operator==(const Traffic &) const = default;

  uint64_t excess() const { return transactions - fewestTransactions; }
};

/// What the image's notes say of a memory instruction.
struct AccessFacts {
  /// Of the vector that it is a part of, or 0.
  uint8_t vectorBytes = 0;
  bool isToLocalVariable = false;

  static auto fields(auto &self) { return std::tie(self.vectorBytes, self.isToLocalVariable); }
};

/// One instruction of a kernel, and what running it has cost.
struct Site {
  uint64_t offset = 0; ///< From the image's start.
  uint32_t word = 0;
  uint64_t instructions = 0;
  uint64_t threadInstructions = 0;
  uint64_t cycles = 0;
  std::array<Traffic, kSpaceCount> traffic{};
  AccessFacts facts = {};

  static auto fields(auto &self) {
    return std::tie(self.offset, self.word, self.instructions, self.threadInstructions, self.cycles,
                    self.traffic, self.facts);
  }
};

/// How many instructions ran with each number of active lanes.
using LaneHistogram = std::array<uint64_t, isa::kWarpLanes + 1>;

struct LaunchShape {
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block{};
  uint32_t sharedBytes = 0;

  static auto fields(auto &self) { return std::tie(self.grid, self.block, self.sharedBytes); }
  auto operator<=>(const LaunchShape &) const = default;
};

/// One of the device's own, summed over its cores.
struct Counter {
  std::string name;
  uint64_t value = 0;

  static auto fields(auto &self) { return std::tie(self.name, self.value); }
};

enum class CopyKind : uint8_t { HostToDevice, DeviceToHost, DeviceToDevice, HostToHost, Fill };

// Times are in nanoseconds: on the device's clock if it has one, and otherwise on the host's.

struct DeviceOpened {
  static constexpr uint32_t kTag = 0;
  std::string backend;
  uint32_t cores = 0;
  uint32_t clockMhz = 0; ///< 0 if the device does not model time.

  static auto fields(auto &self) { return std::tie(self.backend, self.cores, self.clockMhz); }
};

struct LaunchBegan {
  static constexpr uint32_t kTag = 1;
  static constexpr uint32_t kNoImage = UINT32_MAX;
  std::string kernel;
  uint32_t image = kNoImage;
  LaunchShape shape;
  bool isCounted = true;
  uint64_t queue = 0;
  uint64_t time = 0;

  static auto fields(auto &self) {
    return std::tie(self.kernel, self.image, self.shape, self.isCounted, self.queue, self.time);
  }
};

/// What one host thread has counted since it last sent any.
struct Counts {
  static constexpr uint32_t kTag = 2;
  std::vector<Site> sites{};
  LaneHistogram lanes{};
  uint64_t queue = 0;

  static auto fields(auto &self) { return std::tie(self.sites, self.lanes, self.queue); }
};

struct LaunchEnded {
  static constexpr uint32_t kTag = 3;
  uint64_t time = 0;
  isa::FaultKind fault = isa::FaultKind::None;
  uint64_t cycles = 0;
  std::vector<Counter> counters;
  uint64_t queue = 0;

  static auto fields(auto &self) {
    return std::tie(self.time, self.fault, self.cycles, self.counters, self.queue);
  }
};

struct Copied {
  static constexpr uint32_t kTag = 4;
  CopyKind kind = CopyKind::Fill;
  uint64_t bytes = 0;
  uint64_t queue = 0;
  uint64_t begin = 0;
  uint64_t end = 0;

  static auto fields(auto &self) {
    return std::tie(self.kind, self.bytes, self.queue, self.begin, self.end);
  }
};

template <class Message> void send(tools::RecordWriter &writer, const Message &message) {
  writer.write(Message::kTag, Encoder().put(message).bytes());
}

} // namespace vx::prof
