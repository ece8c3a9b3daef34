// What only rtlsim has: timing, counters, waveforms, and its environment variables.
#include "tests/rtl/RtlsimTest.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <span>
#include <thread>
#include <unistd.h>

namespace vx::test {
namespace {

TEST_F(Rtlsim, EveryCycleIssuesOrHasOneStallReason) {
  launch.block = {256, 1, 1};
  laneAddresses(Csr::Mscratch, 64);
  code.immediate(Opcode::Ld, A1, A0, 0);
  code.registers(Opcode::Div, A1, A0, A1);
  code.sources(Opcode::MmaF16);
  code.syncThreads();
  runCleanly();

  uint64_t accounted = device->counter("warp instructions");
  for (const std::string reason : {"no warp", "fetch", "barrier", "scoreboard", "divider",
                                   "load/store unit", "other unit", "tensor steps"})
    accounted += device->counter("stall: " + reason);
  EXPECT_EQ(accounted, device->counter("cycles"));
  EXPECT_EQ(cycles * device->shape().cores, device->counter("cycles"));
  EXPECT_GT(device->counter("stall: divider"), 0U);
  EXPECT_EQ(device->counter("stall: tensor steps"), 8U * 31);
}

TEST_F(Rtlsim, NeighbouringLanesShareALineAndTheSecondLoadHits) {
  laneAddresses(Csr::Mscratch, 4);
  code.immediate(Opcode::Lw, A1, A0, 0);
  code.immediate(Opcode::Lw, A2, A0, 0);
  runCleanly();
  EXPECT_EQ(device->counter("global memory passes"), 4U);
  EXPECT_EQ(device->counter("dcache read misses"), 2U);
  EXPECT_EQ(device->counter("dcache read hits"), 2U);
}

TEST_F(Rtlsim, SpillsCoalesce) {
  code.setUpStack(launch.stackLog2);
  code.sources(Opcode::Sd, Sp, Sp, -8);
  runCleanly();
  EXPECT_EQ(device->counter("memory line writes"), 4U);
}

TEST_F(Rtlsim, BroadcastTakesOnePassAndABankConflictOneForEachRow) {
  launch.sharedBytes = 32 * 256;
  for (const uint64_t stride : {0, 256}) {
    laneAddresses(Csr::BlockSharedBase, stride);
    code.immediate(Opcode::Lw, A1, A0, 0);
  }
  runCleanly();
  EXPECT_EQ(device->counter("shared memory passes"), 1U + 32U);
}

TEST_F(Rtlsim, ColumnOfAPaddedTileTakesOnePass) {
  constexpr uint64_t kRowBytes = 33 * sizeof(float);
  launch.sharedBytes = 32 * kRowBytes;
  laneAddresses(Csr::BlockSharedBase, kRowBytes);
  for (int column = 0; column < 32; ++column)
    code.immediate(Opcode::Lw, A1, A0, column * sizeof(float));
  runCleanly();
  EXPECT_EQ(device->counter("shared memory passes"), 32U);
}

TEST_F(Rtlsim, WarpRunsOnPastALoad) {
  open({{"VORTEX_RTLSIM_DRAM_LATENCY", "500"}});
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, S0, Zero, 1024); // Finds the region.
  code.readCsr(A0, Csr::Mcycle);
  code.immediate(Opcode::Ld, A1, S0, 0);
  code.readCsr(A2, Csr::Mcycle);
  code.registers(Opcode::Add, A1, A1, A1);
  code.readCsr(A3, Csr::Mcycle);
  code.registers(Opcode::Sub, A2, A2, A0);
  code.registers(Opcode::Sub, A3, A3, A0);
  code.sources(Opcode::Sd, S0, A2, 0);
  code.sources(Opcode::Sd, S0, A3, 8);
  runCleanly();
  EXPECT_LT(launch.data[0], 50U);
  EXPECT_GT(launch.data[1], 500U);
}

TEST_F(Rtlsim, WarpsKeepTheTensorUnitFull) {
  constexpr uint64_t kWarps = 4, kProducts = 50, kSteps = 32;
  launch.block = {kWarps * isa::kWarpLanes, 1, 1};
  for (uint64_t product = 0; product < kProducts; ++product)
    code.sources(Opcode::MmaF16);
  runCleanly();
  EXPECT_LT(cycles, kWarps * kProducts * kSteps * 11 / 10);
}

TEST_F(Rtlsim, GreedySchedulingLetsAFewWarpsRunAhead) {
  launch.block = {32 * isa::kWarpLanes, 1, 1};
  code.syncThreads();
  for (int count = 0; count < 20; ++count)
    code.immediate(Opcode::Addi, A0, A0, 1);
  code.readCsr(A0, Csr::Mcycle);
  code.readCsr(A1, Csr::WarpRank);
  storeResult(A1, A0);
  code.retire();
  launch.code = code.words();
  const auto spreadOfEnds = [&](const char *policy) {
    open({{"VORTEX_RTLSIM_SCHEDULER", policy}});
    execute();
    const auto [first, last] = std::ranges::minmax(std::span(launch.data).first(32));
    return last - first;
  };
  EXPECT_LT(spreadOfEnds("round-robin"), 150U);
  EXPECT_GT(spreadOfEnds("greedy"), 400U);
}

TEST_F(Rtlsim, BanksOpenTheirRowsAtTheSameTime) {
  constexpr uint64_t kRowBytes = 256, kRowMiss = 300;
  const auto rowMissesWaitedFor = [&](uint64_t stride, const char *banks) {
    open({{"VORTEX_RTLSIM_DRAM_BANKS", banks},
          {"VORTEX_RTLSIM_DRAM_ROW_BYTES", std::to_string(kRowBytes)},
          {"VORTEX_RTLSIM_DRAM_ROW_MISS", std::to_string(kRowMiss)}});
    code = {};
    laneAddresses(Csr::Mscratch, stride);
    code.immediate(Opcode::Ld, A1, A0, 0);
    runCleanly();
    return cycles / kRowMiss;
  };
  // The code and the table of regions take a few too.
  EXPECT_LT(rowMissesWaitedFor(8, "1"), 10U);
  EXPECT_GE(rowMissesWaitedFor(kRowBytes, "1"), 32U);
  EXPECT_LT(rowMissesWaitedFor(kRowBytes, "32"), 10U);
}

TEST_F(Rtlsim, BandwidthLimitsStores) {
  open({{"VORTEX_RTLSIM_DRAM_BANDWIDTH", "1"}});
  laneAddresses(Csr::Mscratch, 64);
  code.sources(Opcode::Sd, A0, A0);
  runCleanly();
  EXPECT_GT(cycles, 31U * 64);
}

TEST_F(Rtlsim, CountersAndTheDeviceOutliveAFault) {
  delay(10);
  const Assembler loop = code;
  code.sources(Opcode::Ebreak);
  EXPECT_EQ(run().kind, isa::FaultKind::Trap);
  EXPECT_EQ(device->counter("warp instructions"), 21U);
  code = loop;
  runCleanly();
  EXPECT_EQ(device->counter("warp instructions"), 21U + 21U + 5U);
}

TEST_F(Rtlsim, BadSettingsAreRefusedByName) {
  EXPECT_EQ(refusal({{"VORTEX_RTLSIM_LOCKSTEP", "yes"}}),
            "VORTEX_RTLSIM_LOCKSTEP is 'yes', but must be a number from 0 to 1");
  EXPECT_EQ(refusal({{"VORTEX_RTLSIM_DRAM_BANDWIDTH", "0"}}),
            "VORTEX_RTLSIM_DRAM_BANDWIDTH is '0', but must be a number from 1 to 64");
  for (const std::string size : {"0", "48", "512", "64k"})
    EXPECT_EQ(refusal({{"VORTEX_RTLSIM_L2_KIB", size}}),
              "VORTEX_RTLSIM_L2_KIB is '" + size +
                  "', but must be a power of two from 1 to 256, the size that was built");
  EXPECT_EQ(refusal({{"VORTEX_RTLSIM_SCHEDULER", "gto"}}),
            "VORTEX_RTLSIM_SCHEDULER is 'gto', but must be round-robin or greedy");
  EXPECT_EQ(refusal({{"VORTEX_RTLSIM_DRAM_ROW_MISS", "9"}}),
            "VORTEX_RTLSIM_DRAM_BANKS is '', but must be a number from 1 to 1024 when rows are "
            "described");
  for (const std::string range : {"5", "9-3", "a-b", "1-2-3"})
    EXPECT_EQ(
        refusal({{"VORTEX_RTLSIM_WAVEFORM", "w.fst"}, {"VORTEX_RTLSIM_WAVEFORM_CYCLES", range}}),
        "VORTEX_RTLSIM_WAVEFORM_CYCLES is '" + range +
            "', but must be a range such as 1000-2000, 1000- or -2000");
  EXPECT_TRUE(refusal({{"VORTEX_RTLSIM_WAVEFORM_KERNEL", "add"}})
                  .starts_with("VORTEX_RTLSIM_WAVEFORM is ''"));
  EXPECT_EQ(refusal({{"VORTEX_RTLSIM_WAVEFORM", "no/such/folder/w.fst"}}),
            "cannot write the waveform 'no/such/folder/w.fst': No such file or directory");
}

TEST_F(Rtlsim, InterruptEndsTheLaunchAndReachesTheProgramsHandler) {
  static std::atomic<bool> handled;
  const auto previous = std::signal(SIGINT, [](int) { handled = true; });
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, S0, S0);
  code.branchTo(code.here(), Opcode::Jal);
  const std::jthread user([&] {
    while (std::atomic_ref(launch.data[0]).load() == 0)
      std::this_thread::yield();
    kill(getpid(), SIGINT);
  });
  EXPECT_EQ(run().kind, isa::FaultKind::Interrupted);
  while (!handled)
    std::this_thread::yield();
  std::signal(SIGINT, previous);
}

class Waveform : public Rtlsim {
protected:
  /// Runs the kernels "first" and "second", and gives the first and last cycle in the file.
  std::pair<uint64_t, uint64_t> record(Environment environment) {
    const std::string path = testing::TempDir() + "wave é " + std::to_string(getpid()) + ".fst";
    environment["VORTEX_RTLSIM_WAVEFORM"] = path;
    open(environment);
    const uint64_t period = 1'000'000 / device->shape().clockMhz;
    code.retire();
    launch.code = code.words();
    for (const char *name : {"first", "second"}) {
      isa::Launch described = launch.launch();
      described.kernelName = name;
      cycles = device->run(described).cycles;
    }
    device.reset();

    // An FST file opens with a block's type and length, then its first and last time, big-endian.
    std::array<uint64_t, 3> fields{};
    std::ifstream(path).seekg(1).read(reinterpret_cast<char *>(&fields), sizeof fields);
    std::filesystem::remove(path);
    return {__builtin_bswap64(fields[1]) / period, __builtin_bswap64(fields[2]) / period - 1};
  }
};

TEST_F(Waveform, HoldsAllLaunches) {
  const auto span = record({});
  EXPECT_EQ(span, std::pair(0UL, 2 * cycles - 1));
}

TEST_F(Waveform, HoldsTheChosenKernel) {
  const auto span = record({{"VORTEX_RTLSIM_WAVEFORM_KERNEL", "eco"}});
  EXPECT_EQ(span, std::pair(cycles, 2 * cycles - 1));
}

TEST_F(Waveform, HoldsTheChosenCycles) {
  EXPECT_EQ(record({{"VORTEX_RTLSIM_WAVEFORM_CYCLES", "20-50"}}), std::pair(20UL, 50UL));
}

} // namespace
} // namespace vx::test
