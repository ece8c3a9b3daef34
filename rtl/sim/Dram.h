// The AXI4 subordinate on the GPU's memory port: a DRAM with one data bus of limited bandwidth,
// which reads and writes share in the order of their arrival. An access takes effect a fixed
// latency after its turn on the bus.
//
// If it has banks, successive rows lie in successive banks, and each bank keeps its last row open.
// An access to another row must first wait for the bank, while the bus may still serve earlier
// ones.
#pragma once

#include "rtl/sim/DeviceMemory.h"
#include "rtl/sim/Options.h"

#include <deque>
#include <optional>
#include <vector>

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
  Dram(DeviceMemory &memory, DramTiming timing)
      : memory(memory), timing(timing), banks(timing.banks) {}

  void setObserver(PortObserver &portObserver) { observer = &portObserver; }

  /// ARREADY, AWREADY and WREADY.
  bool hasRoom() const { return pending.size() + readData.size() < kCapacity; }
  void read(uint64_t address) { enqueue({.address = address}); }
  void write(uint64_t address, const MarkedLine &line);
  /// Comes once before each write, in the same order, with the bytes that atomics in it have read.
  void announceWrite(const MarkedLine &expected) { announced.push_back(expected); }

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
    MarkedLine line{};
    MarkedLine expected{};
    uint64_t dueCycle = 0;
  };

  struct Bank {
    std::optional<uint64_t> openRow;
    /// The cycle in which its last access leaves the bus.
    uint64_t freeAt = 0;
  };

  void enqueue(Access access);
  void store(const Access &access) const;

  DeviceMemory &memory;
  DramTiming timing;
  PortObserver *observer = nullptr;

  uint64_t cycle = 0;
  /// When the bus is next free, counted in the bytes that it could have moved by then.
  uint64_t busFreeAt = 0;
  std::vector<Bank> banks;
  std::deque<MarkedLine> announced;
  std::deque<Access> pending;
  std::deque<Line> readData;
  size_t writeResponses = 0;
};

} // namespace vx::rtl
