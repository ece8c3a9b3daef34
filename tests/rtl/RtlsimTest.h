// The base of tests that run a small program on the configured GPU, with settings of their own.
#pragma once

#include "tests/isa/backend/Backends.h"
#include "tests/isa/backend/ProgramTest.h"

namespace vx::test {

using Environment = decltype(Target::environment);

class Rtlsim : public ProgramTest<int> {
protected:
  void open(const Environment &environment = {}) {
    device.reset();
    device = std::make_unique<OpenedBackend>(Target{"rtlsim", VX_RTLSIM_LIBRARY, environment});
  }

  std::string refusal(const Environment &environment) {
    try {
      open(environment);
    } catch (const std::exception &error) {
      return error.what();
    }
    return "";
  }

  isa::Fault execute() override {
    const isa::LaunchEnd result = device->run(launch.launch());
    cycles = result.cycles;
    return result.fault;
  }

  /// a0 = base + lane * stride
  void laneAddresses(Csr base, uint64_t stride) {
    code.readCsr(A0, Csr::LaneId);
    code.constant(T0, stride);
    code.registers(Opcode::Mul, A0, A0, T0);
    code.readCsr(T0, base);
    code.registers(Opcode::Add, A0, A0, T0);
  }

  void SetUp() override { open(); }

  std::unique_ptr<OpenedBackend> device;
  uint64_t cycles = 0;
};

} // namespace vx::test
