// Warps and blocks that depend on one another: barriers, atomics, forward progress, and the ways in
// which warps start.
#include "tests/simx/Harness.h"

#include <cfenv>
#include <set>
#include <sys/wait.h>

namespace vx::test {
namespace {

using isa::Csr;
using isa::Opcode;

class Scheduling : public DeviceTest {
protected:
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

  size_t distinctResults(size_t count) const {
    return std::set(launch.data.begin(), launch.data.begin() + count).size();
  }
};

TEST_P(Scheduling, SpinningWarpsGiveWay) {
  launch.block = {1024, 1, 1};
  meetBySpinning();
  runCleanly();
}

TEST_P(Scheduling, ResidentBlocksMeet) {
  launch.grid = {options.shape.warpsPerCore, 1, 1};
  meetBySpinning();
  for (const bool privateHarts : {true, false})
    for (const unsigned threads : {1, 3}) {
      launch.privateHarts = privateHarts;
      launch.data[0] = 0;
      options.threads = threads;
      runCleanly();
    }
}

TEST_P(Scheduling, MoreBlocksThanAreResidentMeet) {
  launch.block = {1024, 1, 1};
  launch.grid = {4, 1, 1};
  meetBySpinning();
  runCleanly();
}

TEST_P(Scheduling, RetiredWarpDoesNotHoldUpABarrier) {
  launch.block = {96, 1, 1};
  onlyInWarp(0, [&] { code.retire(); });
  onlyInWarp(2, [&] {
    delay(10000);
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
    delay(10000);
    code.sources(Opcode::Sd, S2, S0, 0);
    code.registers(Opcode::BarArrive, A0, S0, S1);
  });
  runCleanly();
  EXPECT_EQ(launch.data[1], 3U << 8);
  EXPECT_EQ(launch.data[2], 1U) << "the phase has flipped";
}

TEST_P(Scheduling, AtomicsHoldAcrossHostThreads) {
  options.threads = 4;
  launch.grid = {2000, 1, 1};
  code.readCsr(S0, Csr::Mscratch);
  code.constant(S1, 1);
  code.registers(Opcode::AmoaddD, Zero, S0, S1);
  code.readCsr(A0, Csr::LaneId);
  code.immediate(Opcode::Andi, A0, A0, 4);
  code.registers(Opcode::Add, A0, A0, S0);
  code.immediate(Opcode::Addi, A0, A0, 8);
  code.registers(Opcode::AmoaddW, Zero, A0, S1);
  runCleanly();
  EXPECT_EQ(launch.data[0], 64000U);
  EXPECT_EQ(launch.read<uint32_t>(2), 32000U);
  EXPECT_EQ(launch.read<uint32_t>(3), 32000U);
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

TEST_P(Scheduling, LoadOfOneAddressGivesOneValueWhileAnotherThreadWrites) {
  // The address comes from memory, so only its value shows that all lanes have the same.
  std::fill_n(launch.data.begin() + 1, isa::kWarpLanes, TestLaunch::kDataAddress);
  code.readCsr(A0, Csr::LaneId);
  code.immediate(Opcode::Slli, A0, A0, 3);
  code.readCsr(T0, Csr::Mscratch);
  code.registers(Opcode::Add, A0, A0, T0);
  code.immediate(Opcode::Ld, A0, A0, 8);
  code.constant(S0, 200000);
  const Assembler::Position top = code.here();
  code.immediate(Opcode::Lw, A1, A0, 0);
  code.land(code.branch(Opcode::Beq, A1, Zero)); // Faults if the lanes disagree.
  code.immediate(Opcode::Addi, S0, S0, -1);
  code.branchTo(top, Opcode::Bne, S0, Zero);

  const std::jthread writer([&](const std::stop_token &stop) {
    for (uint64_t value = 0; !stop.stop_requested(); value ^= 1)
      std::atomic_ref(launch.data[0]).store(value);
  });
  runCleanly();
}

TEST_P(Scheduling, ReusedSlotResumesTwentyBytesBack) {
  launch.grid = {3, 1, 1};
  code.constant(S0, 0);
  code.immediate(Opcode::Addi, S0, S0, 1);
  code.readCsr(T0, Csr::Mscratch);
  code.sources(Opcode::Sd, T0, S0);
  code.sources(Opcode::Wsync);
  code.sources(Opcode::Tmc, Zero);
  runCleanly();
  EXPECT_EQ(launch.data[0], 3U);
  EXPECT_EQ(counters.warpInstructions, 16U);
  EXPECT_EQ(counters.threadInstructions, 16U * isa::kWarpLanes);
}

TEST_P(Scheduling, HartNumbersOfRunningBlocksAreUnique) {
  options.shape.cores = 2;
  options.threads = 3;
  launch.privateHarts = false;
  launch.block = {256, 1, 1};
  launch.grid = {8, 1, 1};
  meetBySpinning();
  threadNumber();
  code.immediate(Opcode::Addi, A0, A0, 1);
  code.readCsr(A1, Csr::Mhartid);
  storeResult(A0, A1);
  runCleanly();
  EXPECT_EQ(distinctResults(2049), 2049U);
}

TEST_P(Scheduling, LegacyProgramSpawnsWarpsThatReadItsStack) {
  options.shape.cores = 2;
  launch.privateHarts = false;
  launch.grid = {2, 1, 1};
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
  // Each core now copies the last result of the second.
  code.constant(A0, TestLaunch::kDataAddress + 8 * 2047);
  code.immediate(Opcode::Ld, A1, A0, 0);
  code.writeCsr(Csr::Mscratch, S0);
  code.readCsr(A0, Csr::CoreId);
  storeResult(A0, A1);
  runCleanly();

  EXPECT_EQ(launch.data[0], 2047U);
  EXPECT_EQ(launch.data[1], 2047U);
  for (uint64_t hart = 32; hart < 2048; ++hart)
    ASSERT_EQ(launch.data[hart], hart / 32 == 32 ? 0 : hart);
}

TEST_P(Scheduling, CycleCounterRisesWithinAndAcrossLaunches) {
  code.readCsr(A0, Csr::Mcycle);
  delay(5000);
  code.readCsr(A1, Csr::Mcycle);
  storeResult(Zero, A0);
  code.sources(Opcode::Sd, T0, A1, 8);
  code.retire();
  launch.code = code.words();
  simx::Device device(options);
  device.run(launch.launch());
  const uint64_t firstEnd = launch.data[1];
  EXPECT_GE(firstEnd, launch.data[0] + 10000);
  device.run(launch.launch());
  EXPECT_GT(launch.data[0], firstEnd);
}

TEST_P(Scheduling, HostRoundingModeNeitherMattersNorChanges) {
  code.constant(A0, (1 << 24) + 1);
  code.registers(Opcode::FcvtSW, 0, A0);
  code.registers(Opcode::FmvXW, A1, 0);
  storeResult(Zero, A1);
  std::fesetround(FE_UPWARD);
  runCleanly();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(launch.data[0], 0x4B800000U);
}

TEST_P(Scheduling, DeviceWorksAfterFork) {
  options.threads = 2;
  launch.grid = {8, 1, 1};
  delay(20000);
  code.retire();
  launch.code = code.words();
  auto device = std::make_unique<simx::Device>(options);
  device->run(launch.launch());
  const pid_t child = fork();
  if (child == 0) {
    const isa::Fault fault = device->run(launch.launch());
    device.reset();
    _exit(static_cast<int>(fault.kind));
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

VX_TEST_IN_ALL_MODES(Scheduling);

} // namespace
} // namespace vx::test
