// The base of tests that write several kernels, and have them on the device at the same time.
#pragma once

#include "tests/isa/backend/BackendTest.h"

#include <deque>
#include <mutex>

namespace vx::test {

class GrowingRegions final : public isa::RegionMap {
public:
  /// Each must lie above the last.
  void add(const isa::Region &region) {
    const std::lock_guard lock(mutex);
    regions.push_back(region);
    ++changes;
  }

  std::optional<isa::Region> find(uint64_t address) const override {
    return isa::findIn(all(), address);
  }
  std::vector<isa::Region> all() const override {
    const std::lock_guard lock(mutex);
    return regions;
  }
  uint64_t version() const override { return changes; }

private:
  mutable std::mutex mutex;
  std::vector<isa::Region> regions;
  std::atomic<uint64_t> changes = 0;
};

class OverlapTest : public DeviceTest {
protected:
  /// Once all the kernels are written.
  void load() {
    launch.code = code.words();
    for (const isa::Region &region : launch.launch().memory->all())
      memory.add(region);
  }

  isa::Launch &submit(Assembler::Position start) {
    isa::Launch &described = launches.emplace_back(launch.launch());
    described.memory = &memory;
    described.stop = &stop;
    described.dcrs.setAddress(isa::Dcr::StartAddressLow, pcOf(start));
    device.backend->submit(described);
    return described;
  }

  void runAll() {
    while (ended.size() < launches.size())
      device.backend->advance(ended);
  }

  void expectNoFaults() const {
    for (const isa::LaunchEnd &end : ended)
      EXPECT_EQ(end.fault, isa::Fault{});
  }

  /// a0 = the first doubleword, once that is not 0.
  void awaitFirstWord() {
    code.readCsr(S0, Csr::Mscratch);
    code.immediate(Opcode::Ld, A0, S0, 0);
    code.branchTo(code.here() - 1, Opcode::Beq, A0, Zero);
  }

  GrowingRegions memory;
  std::atomic<bool> stop = false;
  std::deque<isa::Launch> launches;
  std::vector<isa::LaunchEnd> ended;
};

} // namespace vx::test
