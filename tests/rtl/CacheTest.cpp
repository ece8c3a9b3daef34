// What the caches keep, when they write it back, and how a kernel and the host see through them.
#include "tests/rtl/RtlsimTest.h"

#include <atomic>
#include <thread>

namespace vx::test {
namespace {

constexpr int32_t kLineBytes = isa::DeviceShape{}.cacheLineBytes;

class Caches : public Rtlsim {
protected:
  /// Emits a loop around `body`, whose counter is s11.
  template <class Body> void repeat(uint64_t times, Body body) {
    code.constant(S11, times);
    const Assembler::Position top = code.here();
    body();
    code.immediate(Opcode::Addi, S11, S11, -1);
    code.branchTo(top, Opcode::Bne, S11, Zero);
  }

  /// A host thread and the kernel pass a count to and fro, with no fence. The kernel learns of each
  /// round through `poll`, which reads the word at s0 into a0, and then reads a word of another
  /// line.
  template <class Poll> void exchangeWithHost(Poll poll) {
    constexpr uint64_t kRounds = 6;
    constexpr int32_t kMessage = kLineBytes, kReply = 2 * kLineBytes;
    launch.block = {1, 1, 1};
    code.readCsr(S0, Csr::Mscratch);
    code.constant(S1, 0);
    repeat(kRounds, [&] {
      const Assembler::Position top = code.here();
      poll();
      code.branchTo(top, Opcode::Beq, A0, S1);
      code.immediate(Opcode::Addi, S1, S1, 1);
      code.immediate(Opcode::Ld, A1, S0, kMessage);
      code.sources(Opcode::Sd, S0, A1, kReply);
    });

    const auto word = [&](int32_t offset) { return std::atomic_ref(launch.data[offset / 8]); };
    const std::jthread host([&](const std::stop_token &stop) {
      for (uint64_t round = 1; round <= kRounds; ++round) {
        word(kMessage) = round;
        word(0) = round;
        while (word(kReply) != round && !stop.stop_requested())
          std::this_thread::yield();
      }
    });
    runCleanly();
    EXPECT_EQ(word(kReply), kRounds);
  }
};

TEST_F(Caches, ALineThatIsWrittenAgainAndAgainSeldomGoesToMemory) {
  laneAddresses(Csr::Mscratch, 2);
  repeat(1000, [&] { code.sources(Opcode::Sh, A0, S11); });
  runCleanly();
  EXPECT_LT(device->counter("memory line writes"), 100U);
  EXPECT_EQ(launch.data[0], 0x0001'0001'0001'0001U);
}

TEST_F(Caches, AReadCompletesALineThatWasPartlyWritten) {
  launch.block = {1, 1, 1};
  launch.data[0] = 0x1111'1111'1111'1111;
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sb, S0, Zero, 2);
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.sources(Opcode::Sd, S0, A0, kLineBytes);
  runCleanly();
  EXPECT_EQ(launch.data[kLineBytes / 8], 0x1111'1111'1100'1111U);
}

TEST_F(Caches, OneCoreHitsWhileAnotherMisses) {
  constexpr uint64_t kLatency = 1000, kHits = 50;
  open({{"VORTEX_RTLSIM_DRAM_LATENCY", std::to_string(kLatency)}});
  launch.grid = {2, 1, 1};
  laneAddresses(Csr::Mscratch, 2);
  code.readCsr(S0, Csr::BlockIdX);
  code.immediate(Opcode::Slli, T0, S0, 14);
  code.registers(Opcode::Add, A0, A0, T0);
  code.readCsr(S1, Csr::Mcycle);
  repeat(kHits, [&] {
    // Block 1 first writes the line, which puts it in the second level but not in the first.
    const Assembler::Position over = code.branch(Opcode::Beq, S0, Zero);
    code.sources(Opcode::Sh, A0, Zero, kLineBytes);
    code.land(over);
    code.immediate(Opcode::Lh, A1, A0, kLineBytes);
    code.registers(Opcode::Add, A0, A0, A1);
    code.immediate(Opcode::Addi, A0, A0, kLineBytes);
  });
  code.readCsr(S2, Csr::Mcycle);
  code.registers(Opcode::Sub, S2, S2, S1);
  storeResult(S0, S2);
  runCleanly();
  EXPECT_GT(launch.data[0], kHits * kLatency);
  EXPECT_LT(launch.data[1], kHits * kLatency / 4);
}

TEST_F(Caches, EachUsesOnlyTheSizeThatItIsGiven) {
  constexpr uint64_t kLines = 32, kPasses = 8;
  laneAddresses(Csr::Mscratch, kLineBytes);
  repeat(kPasses, [&] {
    code.immediate(Opcode::Ld, A1, A0, 0);
    for (uint64_t count = 0; count < kLines * kLineBytes / isa::kInstructionBytes; ++count)
      code.immediate(Opcode::Addi, Zero, Zero, 0);
  });
  code.retire();
  launch.code = code.words();
  const auto passesThatMiss = [&](const std::string &cache, const Environment &environment) {
    open(environment);
    execute();
    return device->counter(cache + " read misses") / kLines;
  };
  EXPECT_EQ(passesThatMiss("icache", {{"VORTEX_RTLSIM_ICACHE_KIB", "4"}}), 1U);
  EXPECT_EQ(passesThatMiss("icache", {{"VORTEX_RTLSIM_ICACHE_KIB", "1"}}), kPasses);
  EXPECT_EQ(passesThatMiss("dcache", {{"VORTEX_RTLSIM_DCACHE_KIB", "2"}}), 1U);
  EXPECT_EQ(passesThatMiss("dcache", {{"VORTEX_RTLSIM_DCACHE_KIB", "1"}}), kPasses);
}

TEST_F(Caches, ALoopOfLoadsSeesTheHostsFlagAndThenItsMessage) {
  exchangeWithHost([&] {
    for (const int32_t offset : {3 * kLineBytes, 0, 4 * kLineBytes, 5 * kLineBytes})
      code.immediate(Opcode::Ld, offset == 0 ? A0 : A2, S0, offset);
  });
}

TEST_F(Caches, ALoopOfAtomicsSeesTheHostsFlagAndLeavesIt) {
  exchangeWithHost([&] { code.registers(Opcode::AmoaddD, A0, S0, Zero); });
}

} // namespace
} // namespace vx::test
