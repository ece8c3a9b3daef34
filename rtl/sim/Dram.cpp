#include "rtl/sim/Dram.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace vx::rtl {

void Dram::enqueue(Access access) {
  const uint64_t row = access.address / timing.rowBytes;
  Bank *bank = banks.empty() ? nullptr : &banks[row % banks.size()];
  uint64_t readyAt = cycle;
  if (bank != nullptr && std::exchange(bank->openRow, row) != row)
    readyAt = std::max(cycle, bank->freeAt) + timing.rowMissCycles;

  const uint64_t start = std::max(busFreeAt, readyAt * timing.bytesPerCycle);
  busFreeAt = start + kLineBytes;
  if (bank != nullptr)
    bank->freeAt = busFreeAt / timing.bytesPerCycle;
  access.dueCycle = start / timing.bytesPerCycle + timing.latency;
  pending.push_back(access);
}

void Dram::write(uint64_t address, const MarkedLine &line) {
  if (announced.empty())
    throw std::logic_error("a write has reached memory without leaving the second-level cache");
  enqueue({.address = address, .isWrite = true, .line = line, .expected = announced.front()});
  announced.pop_front();
}

void Dram::store(const Access &access) const {
  if (!memory.write(access.address, access.line, access.expected))
    throw std::runtime_error(
        "the host has changed a word during the kernel's atomic on it, and one update would be "
        "lost. The RTL's atomics are not atomic against the host; those of simx are");
}

void Dram::tick() {
  ++cycle;
  for (; !pending.empty() && pending.front().dueCycle <= cycle; pending.pop_front()) {
    const Access &access = pending.front();
    if (access.isWrite) {
      if (observer != nullptr)
        observer->lineWritten(access.address, access.line.data, access.line.strobes);
      store(access);
      ++writeResponses;
    } else {
      readData.push_back(memory.read(access.address));
      if (observer != nullptr)
        observer->lineRead(access.address, readData.back());
    }
  }
}

} // namespace vx::rtl
