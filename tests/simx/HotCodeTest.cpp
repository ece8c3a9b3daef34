// What code meets only after it has run for a while, and so after it has been translated: faults,
// and launches that differ from those that it was specialised for.
#include "tests/simx/Harness.h"

namespace vx::test {
namespace {

using isa::FaultKind;

class HotCode : public SimxTest {
protected:
  /// Makes `access` on a0 for ever, adding `step` each time. Returns the fault's address.
  uint64_t walk(const isa::Instruction &access, int32_t step, FaultKind expected) {
    const Assembler::Position top = code.here();
    code.emit(access);
    code.immediate(Opcode::Addi, A0, A0, step);
    code.branchTo(top, Opcode::Jal);
    const isa::Fault fault = run();
    EXPECT_EQ(isa::describe(fault.kind), isa::describe(expected));
    EXPECT_EQ(fault.pc, pcOf(top));
    return fault.address;
  }

  /// a0 = the CSR plus the lane's number shifted left.
  void lanesFrom(Csr base, int32_t shift) {
    code.readCsr(A0, Csr::LaneId);
    code.immediate(Opcode::Slli, A0, A0, shift);
    code.readCsr(T0, base);
    code.registers(Opcode::Add, A0, A0, T0);
  }

  uint64_t dataEnd() const { return TestLaunch::kDataAddress + 8 * launch.data.size(); }
};

TEST_P(HotCode, StoresStopAtTheEndOfARegion) {
  lanesFrom(Csr::Mscratch, 2);
  code.constant(A1, -1);
  EXPECT_EQ(walk({.opcode = Opcode::Sw, .rs1 = A0, .rs2 = A1}, 4, FaultKind::IllegalStore),
            dataEnd());
  EXPECT_EQ(launch.data.back(), UINT64_MAX);
}

TEST_P(HotCode, GatherStopsAtTheEndOfARegion) {
  code.readCsr(A0, Csr::LaneId);
  code.registers(Opcode::Mul, A0, A0, A0);
  code.readCsr(T0, Csr::Mscratch);
  code.registers(Opcode::Add, A0, A0, T0);
  EXPECT_EQ(walk({.opcode = Opcode::Lb, .rs1 = A0}, 1, FaultKind::IllegalLoad), dataEnd());
}

TEST_P(HotCode, LoadsStopAtTheEndOfSharedMemory) {
  launch.sharedBytes = 4096;
  lanesFrom(Csr::BlockSharedBase, 3);
  EXPECT_EQ(walk({.opcode = Opcode::Fld, .rs1 = A0}, 8, FaultKind::IllegalLoad),
            isa::kSharedWindowBase + 4096);
}

TEST_P(HotCode, PushesStopAtTheBottomOfTheStack) {
  code.setUpStack(launch.stackLog2);
  code.immediate(Opcode::Addi, A0, Sp, -8);
  EXPECT_EQ(walk({.opcode = Opcode::Sd, .rs1 = A0}, -8, FaultKind::StackOverflow),
            isa::kStackTop - (1 << launch.stackLog2) - 8);
}

TEST_P(HotCode, LaterLaunchesMayDifferInShapeStackAndMemory) {
  // Each thread takes its x through its stack to the data.
  code.readCsr(T0, Csr::Mscratch);
  code.immediate(Opcode::Ld, T0, T0, 0);
  code.readCsr(T1, Csr::Mhartid);
  code.registers(Opcode::Sll, T1, T1, T0);
  code.readCsr(Sp, Csr::SharedWindowBase);
  code.registers(Opcode::Sub, Sp, Sp, T1);
  code.readCsr(A1, Csr::ThreadIdX);
  code.sources(Opcode::Sd, Sp, A1, -8);
  code.syncThreads();
  code.immediate(Opcode::Ld, A2, Sp, -8);
  code.readCsr(A0, Csr::Mhartid);
  code.immediate(Opcode::Addi, A0, A0, 1);
  storeResult(A0, A2);
  code.retire();

  simx::Device device(options);
  for (uint32_t width = 1; width <= 80; ++width) {
    TestLaunch next;
    next.code = code.words();
    next.block = {width, 3, 1};
    next.data[0] = next.stackLog2 = isa::kMinStackLog2 + width % 5;
    ASSERT_EQ(device.run(next.launch()).kind, FaultKind::None);
    for (uint32_t thread = 0; thread < 3 * width; ++thread)
      ASSERT_EQ(next.data[thread + 1], thread % width) << "width " << width;
  }
}

VX_TEST_IN_ALL_MODES(HotCode);

} // namespace
} // namespace vx::test
