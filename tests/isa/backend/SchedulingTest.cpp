// Warps and blocks that depend on one another: barriers, atomics, forward progress, and the ways in
// which warps start.
#include "tests/isa/backend/BackendTest.h"

namespace vx::test {
namespace {

class Scheduling : public DeviceTest {};

TEST_P(Scheduling, SpinningWarpsGiveWay) {
  launch.block = {1024, 1, 1};
  meetBySpinning();
  runCleanly();
}

TEST_P(Scheduling, RetiredWarpDoesNotHoldUpABarrier) {
  launch.block = {96, 1, 1};
  onlyInWarp(0, [&] { code.retire(); });
  onlyInWarp(2, [&] {
    delay(2000);
    code.constant(A0, 5);
    storeResult(Zero, A0);
    code.retire();
  });
  code.syncThreads();
  code.readCsr(A0, Csr::Mscratch);
  code.immediate(Opcode::Ld, A1, A0, 0);
  code.sources(Opcode::Sd, A0, A1, 8);
  runCleanly();
  EXPECT_EQ(launch.data[1], 5U);
}

TEST_P(Scheduling, ConsumerWaitsForProducerThoughOthersRetire) {
  launch.block = {128, 1, 1};
  code.constant(S0, 3 << 8);
  code.constant(S1, 2);
  code.readCsr(S2, Csr::Mscratch);
  onlyInWarp(0, [&] {
    code.registers(Opcode::BarArrive, A0, S0, S1);
    code.sources(Opcode::BarWait, S0, A0);
    code.immediate(Opcode::Ld, A1, S2, 0);
    code.sources(Opcode::Sd, S2, A1, 8);
    code.registers(Opcode::BarArrive, A0, S0, S1);
    code.sources(Opcode::Sd, S2, A0, 16);
  });
  onlyInWarp(3, [&] {
    delay(2000);
    code.sources(Opcode::Sd, S2, S0, 0);
    code.registers(Opcode::BarArrive, A0, S0, S1);
  });
  runCleanly();
  EXPECT_EQ(launch.data[1], 3U << 8);
  EXPECT_EQ(launch.data[2], 1U) << "the phase has flipped";
}

TEST_P(Scheduling, AtomicsActInLaneOrder) {
  launch.sharedBytes = 8;
  code.readCsr(S0, Csr::BlockSharedBase);
  code.sources(Opcode::Sd, S0, Zero);
  code.constant(S1, 1);
  code.registers(Opcode::AmoaddD, A1, S0, S1);
  threadNumber();
  storeResult(A0, A1);
  runCleanly();
  for (unsigned lane = 0; lane < isa::kWarpLanes; ++lane)
    EXPECT_EQ(launch.data[lane], lane);
}

TEST_P(Scheduling, ReusedSlotResumesTwentyBytesBack) {
  // Blocks of the full size leave the device no choice of slots. Each warp counts its slot's uses.
  const uint32_t blocks = device.shape().cores + 4;
  launch.block = {1024, 1, 1};
  launch.grid = {blocks, 1, 1};
  code.constant(S0, 0);
  code.immediate(Opcode::Addi, S0, S0, 1);
  code.readCsr(T0, Csr::Mscratch);
  code.registers(Opcode::AmomaxD, Zero, T0, S0);
  code.sources(Opcode::Wsync);
  code.sources(Opcode::Tmc, Zero);
  runCleanly();

  const uint64_t firstUses = device.counter("warp instructions") / 32 - 5 * blocks;
  EXPECT_GE(firstUses, 1U);
  EXPECT_LT(firstUses, blocks);
  EXPECT_GE(launch.data[0] * firstUses, blocks);
}

TEST_P(Scheduling, LegacyProgramSpawnsWarpsThatReadItsStack) {
  const uint32_t cores = device.shape().cores;
  const uint64_t harts = cores * 1024;
  launch.data.resize(harts);
  launch.privateHarts = false;
  launch.grid = {cores, 1, 1};
  const Assembler::Position toMain = code.branch(Opcode::Jal);
  const Assembler::Position worker = code.here();
  code.constant(T0, -1);
  code.sources(Opcode::Tmc, T0);
  code.readCsr(A0, Csr::Mscratch);
  code.immediate(Opcode::Ld, A1, A0, 0);
  code.readCsr(A0, Csr::Mhartid);
  code.registers(Opcode::Add, A2, A0, A0);
  code.registers(Opcode::Add, A2, A2, A2);
  code.registers(Opcode::Add, A2, A2, A2);
  code.registers(Opcode::Add, A2, A2, A1);
  code.sources(Opcode::Sd, A2, A0);
  code.sources(Opcode::Tmc, Zero);

  code.land(toMain);
  code.constant(S1, 1);
  code.sources(Opcode::Tmc, S1);
  code.setUpStack(launch.stackLog2);
  code.immediate(Opcode::Addi, Sp, Sp, -16);
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, Sp, S0);
  code.writeCsr(Csr::Mscratch, Sp);
  code.constant(A0, 1000);
  code.address(A1, worker);
  code.sources(Opcode::Wspawn, A0, A1);
  code.sources(Opcode::Wspawn, S1, Zero); // Waits for them.
  code.constant(A0, 1U << 31);
  code.readCsr(A1, Csr::NumCores);
  code.sources(Opcode::Bar, A0, A1);
  // Each core now copies the last result of the last core.
  code.constant(A0, TestLaunch::kDataAddress + 8 * (harts - 1));
  code.immediate(Opcode::Ld, A1, A0, 0);
  code.writeCsr(Csr::Mscratch, S0);
  code.readCsr(A0, Csr::CoreId);
  storeResult(A0, A1);
  runCleanly();

  for (uint32_t core = 0; core < cores; ++core)
    EXPECT_EQ(launch.data[core], harts - 1);
  for (uint64_t hart = 32; hart < harts; ++hart)
    ASSERT_EQ(launch.data[hart], hart % 1024 < 32 ? 0 : hart);
}

TEST_P(Scheduling, CycleCounterRisesWithinAndAcrossLaunches) {
  code.readCsr(A0, Csr::Mcycle);
  delay(5000);
  code.readCsr(A1, Csr::Mcycle);
  storeResult(Zero, A0);
  code.sources(Opcode::Sd, T0, A1, 8);
  code.retire();
  launch.code = code.words();
  execute();
  const uint64_t firstEnd = launch.data[1];
  EXPECT_GE(firstEnd, launch.data[0] + 10000);
  execute();
  EXPECT_GT(launch.data[0], firstEnd);
}

TEST_P(Scheduling, BlocksThatFitTogetherMeet) {
  launch.block = {96, 1, 1};
  launch.grid = {10 * device.shape().cores, 1, 1};
  meetBySpinning();
  runCleanly();
}

TEST_P(Scheduling, WarpsThatSpinOnADividerLetOthersUseIt) {
  launch.block = {256, 1, 1};
  code.readCsr(S0, Csr::Mscratch);
  code.constant(S1, 1);
  onlyInWarp(5, [&] {
    delay(100);
    code.registers(Opcode::Div, A0, S1, S1);
    code.sources(Opcode::Sd, S0, A0);
  });
  const Assembler::Position top = code.here();
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.registers(Opcode::Div, A0, A0, S1);
  code.branchTo(top, Opcode::Beq, A0, Zero);
  runCleanly();
}

TEST_P(Scheduling, EmptyGridRunsNothing) {
  launch.grid = {4, 0, 1};
  code.sources(Opcode::Ebreak);
  runCleanly();
}

VX_TEST_ON_ALL_DEVICES(Scheduling);

} // namespace
} // namespace vx::test
