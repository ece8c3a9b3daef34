// The lockstep checker must notice each way in which the RTL could be wrong, and say where. These
// tests play the RTL's part, and make one mistake each.
#include "rtl/sim/Checker.h"
#include "tests/isa/machine-code/Assembler.h"
#include "tests/isa/machine-code/TestLaunch.h"

#include <gtest/gtest.h>

namespace vx::test {
namespace {

using isa::Opcode;

constexpr uint64_t kData = TestLaunch::kDataAddress;

class Checker : public testing::Test {
protected:
  enum Mistake { None, Pc, Mask, Result, LostLane, Load, Store, MissingResult, SpuriousFault };

  /// Two threads run: csrr a0, mscratch; ld a1, 0(a0); sd a1, 8(a0); tmc x0.
  std::string play(Mistake mistake, bool hostWrites = false) {
    Assembler code;
    code.readCsr(A0, isa::Csr::Mscratch);
    code.immediate(Opcode::Ld, A1, A0, 0);
    code.sources(Opcode::Sd, A0, A1, 8);
    code.sources(Opcode::Tmc, Zero);
    TestLaunch launch;
    launch.code = code.words();
    launch.block = {2, 1, 1};
    launch.data[0] = 7;

    const uint64_t loaded = mistake == Load || hostWrites ? 9 : 7;
    const auto issue = [](unsigned index, std::optional<unsigned> rd = {}) {
      return rtl::Issue{.pc = TestLaunch::kCodeAddress + 4 * index, .mask = 3, .rd = rd};
    };
    rtl::Issue store = issue(mistake == Pc ? 3 : 2);
    store.mask = mistake == Mask ? 1 : 3;

    const isa::Launch described = launch.launch();
    const rtl::Memory memory(described.memory->all());
    rtl::Checker checker({}, memory);
    checker.begin(0, described);
    try {
      checker.started(0, {});
      checker.issued(10, issue(0, A0));
      checker.written({.rd = A0,
                       .mask = mistake == LostLane ? 1U : 3U,
                       .values = {kData, mistake == Result ? 0x10 : kData}});
      checker.issued(20, issue(1, A1));
      checker.portObserver().lineRead(kData, {hostWrites ? loaded : 7});
      if (mistake != MissingResult)
        checker.written({.rd = A1, .mask = 3, .values = {loaded, loaded}});
      checker.issued(30, store);
      checker.portObserver().lineWritten(kData, {0, mistake == Store ? 8 : loaded}, 0xFF00);
      checker.issued(40, issue(3));
      checker.finish({.fault = {.kind = mistake == SpuriousFault ? isa::FaultKind::Trap
                                                                 : isa::FaultKind::None}});
    } catch (const rtl::Mismatch &mismatch) {
      return mismatch.what();
    }
    return std::to_string(checker.checkedInstructions()) + " agree";
  }
};

/// A thread of core 0, and perhaps one of core 1, adds to a word that holds 7. The first finds 9.
std::string playAtomic(unsigned cores) {
  Assembler code;
  code.readCsr(A0, isa::Csr::Mscratch);
  code.registers(Opcode::AmoaddD, A1, A0, Zero);
  code.sources(Opcode::Tmc, Zero);
  TestLaunch launch;
  launch.code = code.words();
  launch.block = {1, 1, 1};
  launch.data[0] = 7;

  const isa::Launch described = launch.launch();
  const rtl::Memory memory(described.memory->all());
  rtl::Checker checker({}, memory);
  checker.begin(0, described);
  try {
    for (unsigned core = 0; core < cores; ++core) {
      constexpr uint64_t kCode = TestLaunch::kCodeAddress;
      checker.started(0, {.placement = {.core = core}});
      checker.issued(10, {.core = core, .pc = kCode, .mask = 1, .rd = A0});
      checker.written({.core = core, .rd = A0, .mask = 1, .values = {kData}});
      checker.issued(20, {.core = core, .pc = kCode + 4, .mask = 1, .rd = A1});
      checker.written({.core = core, .rd = A1, .mask = 1, .values = {core == 0 ? 9U : 7U}});
      checker.issued(30, {.core = core, .pc = kCode + 8, .mask = 1});
    }
    checker.finish({});
  } catch (const rtl::Mismatch &mismatch) {
    return mismatch.what();
  }
  return "agree";
}

TEST_F(Checker, ChecksAnAtomicUnlessAnotherCoreRacesForItsWord) {
  EXPECT_TRUE(playAtomic(1).ends_with("lane 0: x11 is 0x9 in RTL, 0x7 in the simulator"));
  EXPECT_EQ(playAtomic(2), "agree");
}

TEST_F(Checker, NamesAWrongElementOfAWarpProduct) {
  TestLaunch launch;
  launch.code = {isa::encode({.opcode = Opcode::MmaF16})};
  const isa::Launch described = launch.launch();
  const rtl::Memory memory(described.memory->all());
  rtl::Checker checker({}, memory);
  checker.begin(0, described);
  checker.started(0, {});

  rtl::Write zeros{.rd = isa::kRegisterCount, .mask = model::kAllLanes};
  zeros.values.fill(0xFFFF'FFFF'0000'0000);
  for (unsigned step = 0; step < rtl::kProductSteps; ++step) {
    checker.issued(
        step, {.pc = TestLaunch::kCodeAddress, .mask = zeros.mask, .rd = zeros.rd, .step = step});
    zeros.values[9] += step == rtl::kProductSteps - 1 ? 1 : 0;
    checker.written(zeros);
  }
  try {
    checker.finish({});
    ADD_FAILURE() << "no mismatch";
  } catch (const rtl::Mismatch &mismatch) {
    EXPECT_STREQ(mismatch.what(),
                 "cycle 31 core 0 warp 0 pc 0x180000000 (mma.f16) lane 9: "
                 "f0 is 0xffffffff00000001 in RTL, 0xffffffff00000000 in the simulator");
  }
}

TEST_F(Checker, AcceptsTheRightRun) { EXPECT_EQ(play(None), "4 agree"); }

TEST_F(Checker, AcceptsWhatTheHostWroteMeanwhile) { EXPECT_EQ(play(None, true), "4 agree"); }

TEST_F(Checker, NamesAWrongResult) {
  EXPECT_EQ(play(Result),
            "cycle 10 core 0 warp 0 pc 0x180000000 (csrrs a0, mscratch, zero) lane 1: "
            "x10 is 0x10 in RTL, 0x7f1234560000 in the simulator");
}

TEST_F(Checker, NamesAWrongLoad) {
  EXPECT_EQ(play(Load), "cycle 20 core 0 warp 0 pc 0x180000004 (ld a1, 0(a0)) lane 0: "
                        "x11 is 0x9 in RTL, 0x7 in the simulator");
}

TEST_F(Checker, NamesAWrongStore) {
  EXPECT_EQ(play(Store),
            "after the launch, the word at 0x7f1234560008 is 0x8 in RTL, 0x7 in the simulator");
}

TEST_F(Checker, NamesAWrongPc) {
  EXPECT_EQ(play(Pc), "cycle 30 core 0 warp 0 pc 0x18000000c: "
                      "the pc is 0x18000000c in RTL, 0x180000008 in the simulator");
}

TEST_F(Checker, NamesAWrongMask) {
  EXPECT_EQ(play(Mask), "cycle 30 core 0 warp 0 pc 0x180000008: "
                        "the thread mask is 0x1 in RTL, 0x3 in the simulator");
}

TEST_F(Checker, NamesALaneThatIsNotWritten) {
  EXPECT_EQ(play(LostLane), "cycle 10 core 0 warp 0 pc 0x180000000 (csrrs a0, mscratch, zero): "
                            "the mask of written lanes is 0x1 in RTL, 0x3 in the simulator");
}

TEST_F(Checker, NamesAResultThatNeverComes) {
  EXPECT_EQ(play(MissingResult), "cycle 20 core 0 warp 0 pc 0x180000004: the RTL gives no result");
}

TEST_F(Checker, NamesAFaultThatTheModelLacks) {
  EXPECT_TRUE(play(SpuriousFault).ends_with("thread (0,0,0) in RTL, none in the simulator"));
}

} // namespace
} // namespace vx::test
