#include "rtl/sim/Dram.h"

#include <algorithm>

namespace vx::rtl {

void Dram::enqueue(Access access) {
  const uint64_t start = std::max(busFreeAt, cycle * timing.bytesPerCycle);
  busFreeAt = start + kLineBytes;
  access.dueCycle = start / timing.bytesPerCycle + timing.latency;
  pending.push_back(access);
}

void Dram::tick() {
  ++cycle;
  for (; !pending.empty() && pending.front().dueCycle <= cycle; pending.pop_front()) {
    const Access &access = pending.front();
    if (access.isWrite) {
      if (observer != nullptr)
        observer->lineWritten(access.address, access.data, access.strobes);
      memory.write(access.address, access.data, access.strobes);
      ++writeResponses;
    } else {
      readData.push_back(memory.read(access.address));
      if (observer != nullptr)
        observer->lineRead(access.address, readData.back());
    }
  }
}

} // namespace vx::rtl
