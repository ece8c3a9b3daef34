// The AXI4 subordinate on the GPU's memory port: a DRAM with a fixed latency, and one data bus of
// limited bandwidth that reads and writes share. An access takes effect when its latency has
// passed.
#pragma once

#include "rtl/sim/DeviceMemory.h"
#include "rtl/sim/Options.h"

#include <deque>
#include <optional>

namespace vx::rtl {

/// Hears of every line that crosses the memory port; of a write, before memory changes.
class PortObserver {
public:
  virtual ~PortObserver() = default;
  virtual void lineRead(uint64_t address, const Line &line) = 0;
  virtual void lineWritten(uint64_t address, const Line &line, uint64_t strobes) = 0;
};

class Dram {
public:
  Dram(DeviceMemory &memory, DramTiming timing) : memory(memory), timing(timing) {}

  void setObserver(PortObserver &portObserver) { observer = &portObserver; }

  /// ARREADY, AWREADY and WREADY.
  bool hasRoom() const { return pending.size() + readData.size() < kCapacity; }
  void read(uint64_t address) { enqueue({.address = address}); }
  void write(uint64_t address, const Line &data, uint64_t strobes);
  /// Comes once before each write, in the same order. An atomic's gives the word that it has read.
  void announceWrite(std::optional<uint64_t> oldWord) { announced.push_back(oldWord); }

  /// Ends a cycle. Throws std::runtime_error if an atomic would undo a write of the host's.
  void tick();

  /// RVALID and RDATA.
  const Line *readResponse() const { return readData.empty() ? nullptr : &readData.front(); }
  void takeReadResponse() { readData.pop_front(); }
  /// BVALID.
  bool hasWriteResponse() const { return writeResponses != 0; }
  void takeWriteResponse() { --writeResponses; }

private:
  static constexpr size_t kCapacity = 48;

  struct Access {
    uint64_t address = 0;
    bool isWrite = false;
    uint64_t strobes = 0;
    Line data{};
    std::optional<uint64_t> oldWord = {};
    uint64_t dueCycle = 0;
  };

  void enqueue(Access access);
  void store(const Access &access) const;

  DeviceMemory &memory;
  DramTiming timing;
  PortObserver *observer = nullptr;

  uint64_t cycle = 0;
  /// When the bus is next free, counted in the bytes that it could have moved by then.
  uint64_t busFreeAt = 0;
  std::deque<std::optional<uint64_t>> announced;
  std::deque<Access> pending;
  std::deque<Line> readData;
  size_t writeResponses = 0;
};

} // namespace vx::rtl
