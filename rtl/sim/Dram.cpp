#include "rtl/sim/Dram.h"

#include <algorithm>
#include <stdexcept>

namespace vx::rtl {

void Dram::enqueue(Access access) {
  const uint64_t start = std::max(busFreeAt, cycle * timing.bytesPerCycle);
  busFreeAt = start + kLineBytes;
  access.dueCycle = start / timing.bytesPerCycle + timing.latency;
  pending.push_back(access);
}

void Dram::write(uint64_t address, const Line &data, uint64_t strobes) {
  if (announced.empty())
    throw std::logic_error("a write has reached memory without passing the atomic unit");
  enqueue({.address = address,
           .isWrite = true,
           .strobes = strobes,
           .data = data,
           .oldWord = announced.front()});
  announced.pop_front();
}

void Dram::store(const Access &access) const {
  if (!access.oldWord)
    memory.write(access.address, access.data, access.strobes);
  else if (!memory.replace(access.address, access.data, access.strobes, *access.oldWord))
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
        observer->lineWritten(access.address, access.data, access.strobes);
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
