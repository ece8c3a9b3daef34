// Runs a test's launch on the simulator, in each of the ways that it can execute code.
#pragma once

#include "simx/device/Device.h"
#include "tests/streams/Assembler.h"
#include "tests/streams/TestLaunch.h"

#include <gtest/gtest.h>

namespace vx::test {

struct Mode {
  std::string name;
  simx::Options options;

  friend std::ostream &operator<<(std::ostream &stream, const Mode &mode) {
    return stream << mode.name;
  }
};

/// Those that this host can run, each on one thread.
inline std::vector<Mode> allModes() {
  std::vector<Mode> modes;
  for (const simx::Engine *engine : simx::availableEngines()) {
    modes.push_back({std::string(engine->name), {}});
    modes.back().options.engine = engine;
  }
  return modes;
}

/// A test that fills in `code` and `launch`, and calls `run`.
class DeviceTest : public testing::TestWithParam<Mode> {
protected:
  /// Ends the code and runs it on a new device.
  isa::Fault run() {
    code.retire();
    launch.code = code.words();
    simx::Device device(options);
    const isa::Fault fault = device.run(launch.launch());
    counters = device.counters(0);
    return fault;
  }

  void runCleanly() {
    const isa::Fault fault = run();
    EXPECT_EQ(isa::describe(fault.kind), isa::describe(isa::FaultKind::None))
        << "at " << std::hex << fault.pc << '\n'
        << launch.listing();
  }

  uint64_t pcOf(Assembler::Position position) const {
    return TestLaunch::kCodeAddress + position * isa::kInstructionBytes;
  }

  /// Stores `value` in the data's doubleword number `index`. Overwrites t0 and t1.
  void storeResult(uint8_t index, uint8_t value) {
    code.immediate(isa::Opcode::Slli, T0, index, 3);
    code.readCsr(T1, isa::Csr::Mscratch);
    code.registers(isa::Opcode::Add, T0, T0, T1);
    code.sources(isa::Opcode::Sd, T0, value);
  }

  simx::Options options = GetParam().options;
  Assembler code;
  TestLaunch launch;
  simx::Counters counters;
};

#define VX_TEST_IN_ALL_MODES(Suite)                                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(allModes()),                                 \
                           testing::PrintToStringParamName())

} // namespace vx::test
