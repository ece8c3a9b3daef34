// The base of tests that write a small program in machine code, and run it.
#pragma once

#include "tests/isa/machine-code/Assembler.h"
#include "tests/isa/machine-code/TestLaunch.h"

#include <gtest/gtest.h>

namespace vx::test {

/// A test fills in `code` and `launch`, and calls `run`.
template <class Parameter> class ProgramTest : public testing::TestWithParam<Parameter> {
protected:
  using Csr = isa::Csr;
  using Opcode = isa::Opcode;

  /// Runs `launch` as it stands.
  virtual isa::Fault execute() = 0;

  /// Ends the code and runs it.
  isa::Fault run() {
    code.retire();
    launch.code = code.words();
    return execute();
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
    code.immediate(Opcode::Slli, T0, index, 3);
    code.readCsr(T1, Csr::Mscratch);
    code.registers(Opcode::Add, T0, T0, T1);
    code.sources(Opcode::Sd, T0, value);
  }

  /// a0 = the thread's number in a one-dimensional grid.
  void threadNumber() {
    code.readCsr(A0, Csr::BlockIdX);
    code.readCsr(T0, Csr::BlockDimX);
    code.registers(Opcode::Mul, A0, A0, T0);
    code.readCsr(T0, Csr::ThreadIdX);
    code.registers(Opcode::Add, A0, A0, T0);
  }

  /// Every thread adds one to the first doubleword, and spins until all have. It counts its tries,
  /// so that its state never repeats.
  void meetBySpinning() {
    code.readCsr(S0, Csr::Mscratch);
    code.constant(S1, 1);
    code.registers(Opcode::AmoaddD, Zero, S0, S1);
    code.constant(S2, launch.block[0] * launch.grid[0]);
    const Assembler::Position top = code.here();
    code.immediate(Opcode::Addi, S1, S1, 1);
    code.immediate(Opcode::Ld, S3, S0, 0);
    code.branchTo(top, Opcode::Bne, S3, S2);
  }

  void delay(uint64_t iterations) {
    code.constant(T0, iterations);
    code.immediate(Opcode::Addi, T0, T0, -1);
    code.branchTo(code.here() - 1, Opcode::Bne, T0, Zero);
  }

  /// Emits `body` for the warp of this rank only.
  template <class Body> void onlyInWarp(uint64_t rank, Body body) {
    code.readCsr(T0, Csr::WarpRank);
    code.constant(T1, rank);
    const Assembler::Position over = code.branch(Opcode::Bne, T0, T1);
    body();
    code.land(over);
  }

  Assembler code;
  TestLaunch launch;
};

} // namespace vx::test
