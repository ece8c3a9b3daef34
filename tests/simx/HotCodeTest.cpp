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

  simx::Simulator device(options);
  for (uint32_t width = 1; width <= 80; ++width) {
    TestLaunch next;
    next.code = code.words();
    next.block = {width, 3, 1};
    next.data[0] = next.stackLog2 = isa::kMinStackLog2 + width % 5;
    ASSERT_EQ(runToEnd(device, next.launch()).fault.kind, FaultKind::None);
    for (uint32_t thread = 0; thread < 3 * width; ++thread)
      ASSERT_EQ(next.data[thread + 1], thread % width) << "width " << width;
  }
}

TEST_P(HotCode, InactiveLanesMayPointOutsideSharedMemory) {
  // Lanes 16 to 31 count in the only 16 words that there are.
  constexpr uint64_t kRounds = 100'000;
  launch.sharedBytes = 64;
  lanesFrom(Csr::BlockSharedBase, 2);
  code.readCsr(A2, Csr::LaneId);
  code.immediate(Opcode::Sltiu, A3, A2, 16);
  code.immediate(Opcode::Xori, A3, A3, 1);
  code.constant(S0, kRounds);
  const Assembler::Position top = code.here();
  code.registers(Opcode::Split, S1, A3);
  const Assembler::Position over = code.branch(Opcode::Beq, A3, Zero);
  code.sources(Opcode::Sw, A0, A1, -64);
  code.immediate(Opcode::Lw, A1, A0, -64);
  code.immediate(Opcode::Addi, A1, A1, 1);
  code.land(over);
  code.sources(Opcode::Join, S1, Zero);
  code.immediate(Opcode::Addi, S0, S0, -1);
  code.branchTo(top, Opcode::Bne, S0, Zero);
  storeResult(A2, A1);
  runCleanly();
  for (unsigned lane = 0; lane < isa::kWarpLanes; ++lane)
    EXPECT_EQ(launch.data[lane], lane < 16 ? 0 : kRounds) << "lane " << lane;
}

TEST_P(HotCode, GatherByNegativeWordsStopsAtTheStartOfARegion) {
  code.readCsr(A1, Csr::LaneId);
  code.registers(Opcode::Mulw, A1, A1, A1);
  code.registers(Opcode::Subw, A1, Zero, A1);
  code.immediate(Opcode::Slli, A1, A1, 2);
  code.constant(A0, dataEnd() - 4);
  code.registers(Opcode::Add, A0, A0, A1);
  EXPECT_EQ(walk({.opcode = Opcode::Lw, .rd = A2, .rs1 = A0}, -4, FaultKind::IllegalLoad),
            TestLaunch::kDataAddress - 4);
}

TEST_P(HotCode, LanesThatWrapRoundCompareRightly) {
  // Each thread number, plus a base, against a bound. A row of the data has both, then five
  // ballots.
  constexpr size_t kRowWords = 7;
  std::vector<uint64_t> edges;
  for (const uint64_t middle : {uint64_t{0}, uint64_t{1} << 63})
    for (const int distance : {-40, -32, -31, -9, -1, 0, 1, 9, 31, 32})
      edges.push_back(middle + distance);
  const size_t rows = edges.size() * edges.size();
  for (size_t row = 0; row < rows; ++row) {
    launch.data[kRowWords * row] = edges[row / edges.size()];
    launch.data[kRowWords * row + 1] = edges[row % edges.size()];
  }

  code.readCsr(S0, Csr::Mscratch);
  code.constant(S1, TestLaunch::kDataAddress + 8 * kRowWords * rows);
  const Assembler::Position top = code.here();
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.immediate(Opcode::Ld, A1, S0, 8);
  code.readCsr(T0, Csr::LaneId);
  code.registers(Opcode::Add, A0, A0, T0);
  int32_t place = 8;
  const auto storeBallot = [&] {
    code.registers(Opcode::VoteBallot, A2, A2);
    code.sources(Opcode::Sd, S0, A2, place += 8);
  };
  for (const Opcode comparison : {Opcode::Slt, Opcode::Sltu})
    for (const auto &[left, right] : {std::pair(A0, A1), std::pair(A1, A0)}) {
      code.registers(comparison, A2, left, right);
      storeBallot();
    }
  code.registers(Opcode::Xor, A2, A0, A1);
  code.immediate(Opcode::Sltiu, A2, A2, 1);
  storeBallot();
  code.immediate(Opcode::Addi, S0, S0, 8 * kRowWords);
  code.branchTo(top, Opcode::Bne, S0, S1);
  runCleanly();

  for (size_t row = 0; row < rows; ++row)
    for (unsigned lane = 0; lane < isa::kWarpLanes; ++lane) {
      const uint64_t *words = &launch.data[kRowWords * row];
      const uint64_t a = words[0] + lane;
      const uint64_t b = words[1];
      const bool expected[] = {int64_t(a) < int64_t(b), int64_t(b) < int64_t(a), a < b, b < a,
                               a == b};
      for (size_t which = 0; which < std::size(expected); ++which)
        ASSERT_EQ((words[2 + which] >> lane & 1) != 0, expected[which])
            << "comparison " << which << " of " << a << " and " << b;
    }
}

VX_TEST_IN_ALL_MODES(HotCode);

} // namespace
} // namespace vx::test
