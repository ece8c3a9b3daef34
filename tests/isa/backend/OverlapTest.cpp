// Launches that share the device, and memory that comes while they run.
#include "tests/isa/backend/OverlapTest.h"

namespace vx::test {
namespace {

using isa::FaultKind;

class Overlap : public OverlapTest {};

TEST_P(Overlap, ALaunchCanWaitForALaterOne) {
  awaitFirstWord();
  code.retire();
  const Assembler::Position publisher = code.here();
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, S0, S0);
  code.retire();
  load();

  launch.grid = {device.shape().cores, 1, 1};
  submit(0);
  launch.grid = {1, 1, 1};
  submit(publisher);
  runAll();
  expectNoFaults();
}

TEST_P(Overlap, LaunchesKeepTheirOwnShapesStacksAndSharedMemory) {
  constexpr uint32_t kLaunches = 4;
  std::vector<Assembler::Position> starts;
  for (uint32_t number = 0; number < kLaunches; ++number) {
    starts.push_back(code.here());
    code.setUpStack(9 + number);
    code.readCsr(A0, Csr::BlockDimX);
    code.readCsr(A1, Csr::BlockSharedBase);
    code.sources(Opcode::Sd, 2, A0, -8);
    code.sources(Opcode::Sd, A1, A0);
    // All threads of all launches meet.
    launch.block = {kLaunches * (kLaunches + 1) / 2, 1, 1};
    meetBySpinning();
    code.immediate(Opcode::Ld, A0, 2, -8);
    code.immediate(Opcode::Ld, A1, A1, 0);
    code.registers(Opcode::Mul, A1, A1, A0);
    code.constant(A0, number + 1);
    storeResult(A0, A1);
    code.retire();
  }
  load();

  for (uint32_t number = 0; number < kLaunches; ++number) {
    launch.block = {number + 1, 1, 1};
    launch.stackLog2 = 9 + number;
    launch.sharedBytes = 64 << number;
    submit(starts[number]);
  }
  runAll();
  expectNoFaults();
  for (uint32_t threads = 1; threads <= kLaunches; ++threads)
    EXPECT_EQ(launch.data[threads], threads * threads);
}

TEST_P(Overlap, ManyLaunchesAllEndOnce) {
  code.readCsr(S0, Csr::Mscratch);
  code.constant(S1, 1);
  code.registers(Opcode::AmoaddD, Zero, S0, S1);
  code.retire();
  load();

  launch.block = {2, 1, 1};
  launch.grid = {3, 1, 1};
  for (unsigned count = 0; count < isa::kMaxLaunches; ++count)
    submit(0);
  runAll();
  expectNoFaults();
  EXPECT_EQ(launch.data[0], 6 * isa::kMaxLaunches);
  for (const isa::Launch &described : launches)
    EXPECT_EQ(std::ranges::count(ended, &described, &isa::LaunchEnd::launch), 1);
}

TEST_P(Overlap, AFaultNamesItsOwnLaunch) {
  awaitFirstWord();
  code.retire();
  const Assembler::Position faulty = code.here();
  code.sources(Opcode::Sd, Zero, Zero);
  code.retire();
  load();

  const isa::Launch &waiter = submit(0);
  const isa::Launch &culprit = submit(faulty);
  while (ended.empty())
    device.backend->advance(ended);
  stop = true;
  runAll();
  EXPECT_EQ(ended[0].launch, &culprit);
  EXPECT_EQ(ended[0].fault.kind, FaultKind::IllegalStore);
  EXPECT_EQ(ended[1].launch, &waiter);
  EXPECT_EQ(ended[1].fault.kind, FaultKind::Interrupted);
}

TEST_P(Overlap, ARunningLaunchSeesNewMemory) {
  code.readCsr(S0, Csr::Mscratch);
  code.sources(Opcode::Sd, S0, S0, 8);
  awaitFirstWord();
  code.sources(Opcode::Sd, A0, A0);
  code.retire();
  load();

  submit(0);
  while (std::atomic_ref(launch.data[1]).load() == 0)
    device.backend->advance(ended);
  constexpr uint64_t kAddress = TestLaunch::kDataAddress + (1 << 20);
  uint64_t word = 0;
  memory.add({kAddress, sizeof word, reinterpret_cast<uint8_t *>(&word), true});
  std::atomic_ref(launch.data[0]).store(kAddress);
  runAll();
  expectNoFaults();
  EXPECT_EQ(word, kAddress);
}

VX_TEST_ON_ALL_DEVICES(Overlap);

} // namespace
} // namespace vx::test
