// How the RTL shares its cores and its memory system among launches, in lockstep. What every device
// promises is in tests/isa/backend.
#include "tests/isa/backend/OverlapTest.h"
#include "isa/backend/Observer.h"

namespace vx::test {
namespace {

using isa::FaultKind;
using Position = Assembler::Position;

class Sharing : public OverlapTest {
protected:
  uint32_t cores() const { return device.shape().cores; }

  Position waitingKernel() {
    const Position start = code.here();
    awaitFirstWord();
    code.retire();
    return start;
  }

  Position publishingKernel() {
    const Position start = code.here();
    code.readCsr(S0, Csr::Mscratch);
    code.sources(Opcode::Sd, S0, S0);
    code.retire();
    return start;
  }

  /// Each thread adds one to the second doubleword, and spins until it is `threads`.
  void meet(uint64_t threads) {
    code.readCsr(S0, Csr::Mscratch);
    code.immediate(Opcode::Addi, S1, S0, 8);
    code.constant(S2, 1);
    code.registers(Opcode::AmoaddD, Zero, S1, S2);
    code.constant(S2, threads);
    code.immediate(Opcode::Ld, S3, S1, 0);
    code.branchTo(code.here() - 1, Opcode::Bne, S3, S2);
  }

  void runUntilEnded(size_t count) {
    while (ended.size() < count)
      device.backend->advance(ended);
  }

  void runFor(uint64_t cycles) {
    for (const uint64_t end = device.backend->cycles() + cycles; device.backend->cycles() < end;)
      device.backend->advance(ended);
  }
};

INSTANTIATE_TEST_SUITE_P(, Sharing, testing::ValuesIn(rtlTargets()),
                         testing::PrintToStringParamName());

TEST_P(Sharing, ThirtyTwoLaunchesAreResident) {
  meet(32);
  code.retire();
  load();

  launch.block = {1, 1, 1};
  for (unsigned count = 0; count < 32; ++count)
    submit(0);
  runAll();
  expectNoFaults();
}

TEST_P(Sharing, ABlockFindsTheLastWarpAndTheLastSharedMemory) {
  const Position waiter = waitingKernel();
  const Position publisher = publishingKernel();
  load();

  launch.grid = {31 * cores(), 1, 1};
  launch.sharedBytes = 8 << 10;
  submit(waiter);
  launch.grid = {1, 1, 1};
  launch.sharedBytes = 4 << 10;
  submit(publisher);
  runAll();
  expectNoFaults();
}

TEST_P(Sharing, ALaunchThatBeganAmongOthersCanFillTheDevice) {
  const Position waiter = waitingKernel();
  const Position filler = code.here();
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, S0, S0);
  meet(uint64_t{4} * cores() * 256);
  code.retire();
  load();

  // Placed right behind these, only three of the four blocks would ever fit on a core.
  launch.grid = {cores(), 1, 1};
  launch.sharedBytes = 1000;
  submit(waiter);
  launch.grid = {4 * cores(), 1, 1};
  launch.block = {256, 1, 1};
  launch.sharedBytes = 64 << 10;
  submit(filler);
  runAll();
  expectNoFaults();
}

TEST_P(Sharing, TheLargestStacksOfAllCoresStayApart) {
  launch.stackLog2 = isa::kMaxStackLog2;
  launch.grid = {cores(), 1, 1};
  launch.block = {128, 1, 1};
  code.setUpStack(launch.stackLog2);
  code.constant(A1, uint64_t{1} << launch.stackLog2);
  code.registers(Opcode::Sub, A1, Sp, A1);
  threadNumber();
  code.sources(Opcode::Sd, Sp, A0, -8);
  code.sources(Opcode::Sd, A1, A0);
  meet(uint64_t{128} * cores());
  code.sources(Opcode::Fence);
  code.immediate(Opcode::Ld, A2, Sp, -8);
  code.immediate(Opcode::Ld, A3, A1, 0);
  code.registers(Opcode::Add, A2, A2, A3);
  code.immediate(Opcode::Addi, A0, A0, 2);
  storeResult(A0, A2);
  runCleanly();
  for (uint64_t thread = 0; thread < uint64_t{128} * cores(); ++thread)
    ASSERT_EQ(launch.data[thread + 2], 2 * thread);
}

TEST_P(Sharing, ALaunchEndsWithItsStoresInMemoryThoughAnotherNeverStopsStoring) {
  code.readCsr(S0, Csr::Mscratch);
  code.readCsr(A0, Csr::LaneId);
  code.immediate(Opcode::Slli, A0, A0, 6);
  code.registers(Opcode::Add, A0, A0, S0);
  code.sources(Opcode::Sd, A0, A0, 1024);
  code.branchTo(code.here() - 1, Opcode::Jal);
  const Position publisher = publishingKernel();
  load();

  launch.grid = {cores(), 1, 1};
  submit(0);
  launch.grid = {1, 1, 1};
  const isa::Launch &published = submit(publisher);
  runUntilEnded(1);
  EXPECT_EQ(ended[0].launch, &published);
  EXPECT_EQ(launch.data[0], TestLaunch::kDataAddress);
  stop = true;
  runAll();
  EXPECT_EQ(ended[1].fault.kind, FaultKind::Interrupted);
}

TEST_P(Sharing, ALaunchSeesWhatTheHostWroteThoughAnotherHoldsTheLine) {
  const Position waiter = waitingKernel();
  const Position copier = code.here();
  code.readCsr(S0, Csr::Mscratch);
  code.immediate(Opcode::Ld, A0, S0, 8);
  code.sources(Opcode::Sd, S0, A0);
  code.sources(Opcode::Sd, S0, A0, 16);
  code.retire();
  load();

  launch.grid = {cores(), 1, 1};
  submit(waiter);
  runFor(1000);
  launch.data[1] = 77;
  launch.grid = {1, 1, 1};
  submit(copier);
  runUntilEnded(1);
  EXPECT_EQ(launch.data[2], 77U);
  stop = true;
  runAll();
}

TEST_P(Sharing, ALaunchRunsCodeThatReplacedAnEarlierOnes) {
  const Position waiter = waitingKernel();
  const Position changed = code.here();
  code.immediate(Opcode::Addi, A0, Zero, 1);
  storeResult(A0, A0);
  code.retire();
  load();

  submit(waiter);
  submit(changed);
  runUntilEnded(1);
  launch.code[changed] = isa::encode({.opcode = Opcode::Addi, .rd = A0, .immediate = 2});
  submit(changed);
  runUntilEnded(2);
  launch.data[0] = 1;
  runAll();
  expectNoFaults();
  EXPECT_EQ(launch.data[1], 1U);
  EXPECT_EQ(launch.data[2], 2U);
}

TEST_P(Sharing, ALaunchWithoutPrivateHartsHasTheDeviceToItself) {
  delay(200);
  code.retire();
  const Position quick = publishingKernel();
  load();

  submit(0);
  launch.privateHarts = false;
  submit(quick);
  submit(0);
  launch.privateHarts = true;
  submit(quick);
  runAll();
  expectNoFaults();
  uint64_t cycles = 0;
  for (size_t index = 0; index < launches.size(); ++index) {
    EXPECT_EQ(ended[index].launch, &launches[index]);
    cycles += ended[index].cycles;
  }
  EXPECT_EQ(cycles, device.backend->cycles());
}

TEST_P(Sharing, StoppingALaunchThatWaitsForRoomLeavesTheOthersRunning) {
  const Position waiter = waitingKernel();
  load();

  launch.block = {1024, 1, 1};
  launch.grid = {cores() + 1, 1, 1};
  submit(waiter);
  std::atomic<bool> stopSecond = true;
  isa::Launch &second = submit(waiter);
  second.stop = &stopSecond;
  runUntilEnded(1);
  launch.data[0] = 1;
  runAll();
  EXPECT_EQ(ended[0].launch, &second);
  EXPECT_EQ(ended[0].fault.kind, FaultKind::Interrupted);
  EXPECT_EQ(ended[1].fault, isa::Fault{});
}

TEST_P(Sharing, AKernelGetsOnWhileTheHostKeepsAllocating) {
  /// It has changed whenever it is asked.
  struct Restless final : isa::RegionMap {
    std::optional<isa::Region> find(uint64_t address) const override { return map->find(address); }
    std::vector<isa::Region> all() const override { return map->all(); }
    uint64_t version() const override { return ++changes; }

    const isa::RegionMap *map = nullptr;
    mutable uint64_t changes = 0;
  } restless;

  launch.block = {256, 1, 1};
  launch.grid = {cores(), 1, 1};
  meet(uint64_t{256} * cores());
  code.retire();
  launch.code = code.words();
  isa::Launch described = launch.launch();
  restless.map = std::exchange(described.memory, &restless);
  EXPECT_EQ(device.run(described).fault, isa::Fault{});
}

TEST_P(Sharing, EachObserverHearsOnlyOfItsOwnLaunch) {
  struct Tally final : isa::LaunchObserver, isa::StepObserver {
    isa::StepObserver &forThread(unsigned) override { return *this; }
    void executed(const isa::Step &step) override { pcs.push_back(step.pc); }

    std::vector<uint64_t> pcs;
  } ofWaiter, ofPublisher;

  const Position waiter = waitingKernel();
  const Position publisher = publishingKernel();
  load();

  launch.grid = {cores(), 1, 1};
  submit(waiter).observer = &ofWaiter;
  launch.grid = {1, 1, 1};
  submit(publisher).observer = &ofPublisher;
  runAll();
  expectNoFaults();
  EXPECT_LT(std::ranges::max(ofWaiter.pcs), pcOf(publisher));
  EXPECT_EQ(std::ranges::min(ofPublisher.pcs), pcOf(publisher));
  EXPECT_EQ(ofWaiter.pcs.size() + ofPublisher.pcs.size(), device.counter("warp instructions"));
}

TEST_P(Sharing, ACoreThatWakesLateHasTheSameClock) {
  delay(1000);
  code.retire();
  const Position reader = code.here();
  code.readCsr(A0, Csr::Mcycle);
  code.readCsr(A1, Csr::CoreId);
  storeResult(A1, A0);
  code.retire();
  load();

  submit(0);
  runAll();
  const uint64_t before = device.backend->cycles();
  launch.grid = {cores(), 1, 1};
  submit(reader);
  runAll();
  for (uint32_t core = 0; core < cores(); ++core) {
    EXPECT_GT(launch.data[core], before);
    EXPECT_LT(launch.data[core], device.backend->cycles());
  }
}

} // namespace
} // namespace vx::test
