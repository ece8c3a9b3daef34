// How the simulator spreads blocks over host threads, and how it lives in its host process.
// tests/isa/backend has the rules of scheduling that hold on every device.
#include "tests/simx/Harness.h"

#include <cfenv>
#include <set>

namespace vx::test {
namespace {

using isa::Csr;
using isa::Opcode;

class Scheduling : public SimxTest {
protected:
  size_t distinctResults(size_t count) const {
    return std::set(launch.data.begin(), launch.data.begin() + count).size();
  }
};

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

TEST_P(Scheduling, LoopThatKeepsLeavingTranslatedCodeGivesWay) {
  launch.block = {64, 1, 1};
  launch.sharedBytes = 8;
  code.readCsr(S0, Csr::Mscratch);
  onlyInWarp(1, [&] {
    delay(20000);
    code.sources(Opcode::Sd, S0, S0);
  });
  // The latch falls into the head, and its load alternates between global and shared memory.
  code.readCsr(S1, Csr::BlockSharedBase);
  code.registers(Opcode::Xor, S2, S1, S0);
  const Assembler::Position toHead = code.branch(Opcode::Jal);
  const Assembler::Position latch = code.here();
  code.registers(Opcode::Xor, S1, S1, S2);
  code.immediate(Opcode::Ld, A1, S1, 0);
  code.land(toHead);
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.branchTo(latch, Opcode::Beq, A0, Zero);
  runCleanly();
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

VX_TEST_IN_ALL_MODES(Scheduling);

} // namespace
} // namespace vx::test
