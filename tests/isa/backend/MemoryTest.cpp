// What warps, cores and the host see of one another's stores, and which addresses exist.
#include "tests/isa/backend/BackendTest.h"

#include <algorithm>
#include <thread>

namespace vx::test {
namespace {

class Memory : public DeviceTest {
protected:
  /// Spins until the doubleword at `offset` from s0 equals `value`. Overwrites t2.
  void await(int32_t offset, uint8_t value) {
    code.immediate(Opcode::Ld, T2, S0, offset);
    code.branchTo(code.here() - 1, Opcode::Bne, T2, value);
  }

  /// Runs `body` with s1 = 1 to `rounds`. Overwrites s2.
  template <class Body> void repeat(uint64_t rounds, Body body) {
    code.constant(S1, 0);
    code.constant(S2, rounds);
    const Assembler::Position top = code.here();
    code.immediate(Opcode::Addi, S1, S1, 1);
    body();
    code.branchTo(top, Opcode::Bne, S1, S2);
  }

  void trapUnlessEqual(uint8_t a, uint8_t b) {
    const Assembler::Position over = code.branch(Opcode::Beq, a, b);
    code.sources(Opcode::Ebreak);
    code.land(over);
  }

  void SetUp() override { code.readCsr(S0, Csr::Mscratch); }
};

TEST_P(Memory, AtomicsOfAllCoresCountExactly) {
  constexpr uint32_t kThreads = 24 * 128;
  launch.block = {128, 1, 1};
  launch.grid = {24, 1, 1};
  code.constant(S1, 1);
  code.registers(Opcode::AmoaddD, A1, S0, S1);
  threadNumber();
  code.registers(Opcode::Add, A0, A0, S1);
  storeResult(A0, A1);
  runCleanly();

  EXPECT_EQ(launch.data[0], kThreads);
  std::vector<uint64_t> tickets(&launch.data[1], &launch.data[1 + kThreads]);
  std::ranges::sort(tickets);
  for (uint64_t i = 0; i < kThreads; ++i)
    ASSERT_EQ(tickets[i], i);
}

TEST_P(Memory, LockProtectsPlainLoadsAndStores) {
  launch.block = {1, 1, 1};
  launch.grid = {6, 1, 1};
  repeat(20, [&] {
    code.registers(Opcode::AmoswapD, A0, S0, S2);
    code.branchTo(code.here() - 1, Opcode::Bne, A0, Zero);
    code.sources(Opcode::FenceTso);
    code.immediate(Opcode::Ld, A0, S0, 256);
    code.immediate(Opcode::Addi, A0, A0, 1);
    code.sources(Opcode::Sd, S0, A0, 256);
    code.sources(Opcode::FenceTso);
    code.sources(Opcode::Sd, S0, Zero);
  });
  runCleanly();
  EXPECT_EQ(launch.data[32], 120U);
}

TEST_P(Memory, ReservedIncrementsAreNeverLost) {
  launch.block = {1, 1, 1};
  launch.grid = {6, 1, 1};
  repeat(20, [&] {
    const Assembler::Position retry = code.here();
    code.registers(Opcode::LrW, A0, S0);
    code.immediate(Opcode::Addi, A0, A0, 1);
    code.registers(Opcode::ScW, A1, S0, A0);
    code.branchTo(retry, Opcode::Bne, A1, Zero);
  });
  runCleanly();
  EXPECT_EQ(launch.data[0], 120U);
}

TEST_P(Memory, ConditionalStoreNeedsTheWholeReservedValue) {
  launch.block = {1, 1, 1};
  launch.data[0] = launch.data[1] = ~uint64_t{0};
  code.registers(Opcode::LrD, A0, S0);
  code.registers(Opcode::ScW, Zero, S0, Zero);
  code.immediate(Opcode::Addi, S0, S0, 8);
  code.registers(Opcode::LrW, A0, S0);
  code.registers(Opcode::ScD, Zero, S0, Zero);
  runCleanly();
  EXPECT_EQ(launch.data[0], ~uint64_t{0});
  EXPECT_EQ(launch.data[1], ~uint64_t{0});
}

/// Only the writer has a fence, as in CUDA code that reads through volatile pointers. The reader
/// has the old message in its cache every time.
TEST_P(Memory, MessageArrivesBeforeItsFlag) {
  constexpr int32_t kMessage = 0;
  constexpr int32_t kFlag = 256;
  constexpr int32_t kReceipt = 512;
  launch.grid = {2, 1, 1};
  code.readCsr(A0, Csr::BlockIdX);
  const Assembler::Position toReader = code.branch(Opcode::Bne, A0, Zero);
  repeat(50, [&] {
    code.sources(Opcode::Sd, S0, S1, kMessage);
    code.sources(Opcode::FenceTso);
    code.sources(Opcode::Sd, S0, S1, kFlag);
    await(kReceipt, S1);
  });
  code.retire();
  code.land(toReader);
  repeat(50, [&] {
    await(kFlag, S1);
    code.immediate(Opcode::Ld, A0, S0, kMessage);
    trapUnlessEqual(A0, S1);
    code.sources(Opcode::Sd, S0, S1, kReceipt);
  });
  runCleanly();
}

TEST_P(Memory, KernelAndHostSeeEachOthersStores) {
  constexpr uint64_t kRounds = 3;
  // Both words are in one line, so neither side may write the whole line back.
  repeat(kRounds, [&] {
    code.sources(Opcode::Sd, S0, S1, 0);
    await(8, S1);
  });
  const std::jthread echo([&](const std::stop_token &stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(200)))
      std::atomic_ref(launch.data[1]).store(std::atomic_ref(launch.data[0]).load());
  });
  runCleanly();
  EXPECT_EQ(std::atomic_ref(launch.data[1]).load(), kRounds);
}

TEST_P(Memory, NextLaunchSeesWhatTheHostChanged) {
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.sources(Opcode::Sd, S0, A0, 8);
  code.registers(Opcode::AmoorD, A0, S0, Zero);
  code.sources(Opcode::Sd, S0, A0, 16);
  for (const uint64_t value : {5, 6}) {
    launch.data[0] = value;
    runCleanly();
    EXPECT_EQ(launch.data[1], value);
    EXPECT_EQ(launch.data[2], value);
  }
}

/// Regions of one doubleword each, with a gap after every seventh, so that many share a line.
TEST_P(Memory, ManySmallRegionsAreToldApart) {
  constexpr uint64_t kBase = 0x7F20'0000'0000;
  constexpr uint64_t kCount = 1000;
  const auto addressOf = [](uint64_t index) { return kBase + 8 * (index + index / 7); };

  launch.block = {kCount, 1, 1};
  threadNumber();
  code.immediate(Opcode::Slli, A1, A0, 3);
  code.registers(Opcode::Add, A1, A1, S0);
  code.immediate(Opcode::Ld, A1, A1, 0);
  code.sources(Opcode::Sd, A1, A0);
  const uint64_t storePc = pcOf(code.here() - 1);
  code.retire();
  launch.code = code.words();

  isa::Launch described = launch.launch();
  std::vector<isa::Region> regions = described.memory->all();
  std::vector<uint64_t> words(kCount);
  for (uint64_t i = 0; i < kCount; ++i) {
    launch.data[i] = addressOf(i);
    regions.push_back({addressOf(i), 8, reinterpret_cast<uint8_t *>(&words[kCount - 1 - i]), true});
  }
  const isa::FixedRegions map(regions);
  described.memory = &map;

  EXPECT_EQ(device.run(described).fault, isa::Fault{});
  for (uint64_t i = 0; i < kCount; ++i)
    ASSERT_EQ(words[kCount - 1 - i], i);

  launch.data[699] += 8;
  EXPECT_EQ(device.run(described).fault,
            (isa::Fault{isa::FaultKind::IllegalStore, {}, {699, 0, 0}, storePc, launch.data[699]}));
}

TEST_P(Memory, OneLoadMayReachAllThreeSpaces) {
  launch.sharedBytes = 256;
  code.setUpStack(launch.stackLog2);
  threadNumber();
  // A table on the stack holds the thread's address in each space; its lane picks one.
  code.immediate(Opcode::Slli, A1, A0, 3);
  code.readCsr(A2, Csr::BlockSharedBase);
  code.registers(Opcode::Add, A2, A2, A1);
  code.sources(Opcode::Sd, Sp, A2, -8);
  code.registers(Opcode::Add, A2, S0, A1);
  code.immediate(Opcode::Addi, A2, A2, 1024);
  code.sources(Opcode::Sd, Sp, A2, -16);
  code.immediate(Opcode::Addi, A2, Sp, -32);
  code.sources(Opcode::Sd, Sp, A2, -24);
  code.constant(A2, 24);
  code.registers(Opcode::Remu, A1, A1, A2);
  code.registers(Opcode::Sub, A1, Sp, A1);
  code.immediate(Opcode::Ld, A1, A1, -8);
  code.sources(Opcode::Sd, A1, A0);
  code.immediate(Opcode::Ld, A2, A1, 0);
  storeResult(A0, A2);
  runCleanly();
  for (uint64_t lane = 0; lane < isa::kWarpLanes; ++lane)
    EXPECT_EQ(launch.data[lane], lane);
}

VX_TEST_ON_ALL_DEVICES(Memory);

} // namespace
} // namespace vx::test
