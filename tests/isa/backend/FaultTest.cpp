// Every kind of fault, with the thread, pc and address that its record names.
#include "tests/isa/backend/BackendTest.h"

#include <thread>

namespace vx::test {
namespace {

using isa::Csr;
using isa::FaultKind;
using isa::Opcode;

constexpr uint64_t kData = TestLaunch::kDataAddress;

class Faults : public DeviceTest {
protected:
  /// The last instruction so far is to fault.
  void expectFault(FaultKind kind, uint32_t thread = 0, std::optional<uint64_t> address = {}) {
    const uint64_t pc = pcOf(code.here() - 1);
    const isa::Fault fault = run();
    EXPECT_EQ(isa::describe(fault.kind), isa::describe(kind));
    EXPECT_EQ(fault.thread[0], thread);
    EXPECT_EQ(fault.pc, pc);
    EXPECT_EQ(fault.address, address.value_or(pc));
  }

  /// a0 = base + threadIdx.x * stride
  void addresses(uint64_t base, uint64_t stride) {
    code.readCsr(A0, Csr::ThreadIdX);
    code.constant(T0, stride);
    code.registers(Opcode::Mul, A0, A0, T0);
    code.constant(T0, base);
    code.registers(Opcode::Add, A0, A0, T0);
  }

  uint64_t dataEnd() const { return kData + 8 * launch.data.size(); }
  uint64_t stackTop(unsigned hart) const { return isa::kStackTop - (hart << launch.stackLog2); }
};

TEST_P(Faults, IllegalWord) {
  code.word(0x0400000B); // A tensor instruction.
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, UnknownCsr) {
  code.readCsr(A0, Csr{0xC00});
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, WriteToReadOnlyCsr) {
  code.writeCsr(Csr::LaneId, A0);
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, ReservedDynamicRoundingMode) {
  code.constant(A0, 5);
  code.writeCsr(Csr::Frm, A0);
  code.emit({.opcode = Opcode::FaddS, .rounding = isa::RoundingMode::Dynamic});
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, UnknownBarrier) {
  code.constant(A0, device.shape().barriersPerBlock << 8);
  code.constant(A1, 1);
  code.sources(Opcode::Bar, A0, A1);
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, BarrierCountOfZero) {
  code.sources(Opcode::Bar, Zero, Zero);
  expectFault(FaultKind::IllegalInstruction);
}

TEST_P(Faults, JumpToNowhere) {
  for (const uint64_t target :
       {uint64_t{0}, TestLaunch::kCodeAddress + 2, isa::kSharedWindowBase}) {
    code = {};
    code.constant(A0, target);
    code.immediate(Opcode::Jalr, Ra, A0, 0);
    const isa::Fault fault = run();
    EXPECT_EQ(fault.kind, FaultKind::IllegalFetch);
    EXPECT_EQ(fault.address, target);
  }
}

TEST_P(Faults, NullLoad) {
  code.immediate(Opcode::Lw, Zero, Zero, 16);
  expectFault(FaultKind::IllegalLoad, 0, 16);
}

TEST_P(Faults, LoadPastTheEndNamesTheLowestLane) {
  addresses(dataEnd() - 20, 4);
  code.immediate(Opcode::Lw, A1, A0, 0);
  expectFault(FaultKind::IllegalLoad, 5, dataEnd());
}

TEST_P(Faults, StoreBelowTheStart) {
  addresses(kData + 16, -8);
  code.sources(Opcode::Sd, A0, A0);
  expectFault(FaultKind::IllegalStore, 3, kData - 8);
}

TEST_P(Faults, InactiveLanesMayPointAnywhere) {
  launch.block = {5, 1, 1};
  addresses(dataEnd() - 20, 4);
  code.immediate(Opcode::Lw, A1, A0, 0);
  code.sources(Opcode::Sw, A0, A1);
  runCleanly();
}

TEST_P(Faults, StoreToReadOnlyRegion) {
  code.address(A0, 0);
  code.sources(Opcode::Sb, A0, A0);
  expectFault(FaultKind::IllegalStore, 0, TestLaunch::kCodeAddress);
}

TEST_P(Faults, AtomicOnReadOnlyRegion) {
  code.address(A0, 0);
  code.registers(Opcode::AmoorW, A1, A0, Zero);
  expectFault(FaultKind::IllegalStore, 0, TestLaunch::kCodeAddress);
}

TEST_P(Faults, MisalignedLoad) {
  addresses(kData, 6);
  code.immediate(Opcode::Flw, A1, A0, 0);
  expectFault(FaultKind::MisalignedLoad, 1, kData + 6);
}

TEST_P(Faults, MisalignedStore) {
  addresses(kData + 4, 8);
  code.sources(Opcode::Sd, A0, A0);
  expectFault(FaultKind::MisalignedStore, 0, kData + 4);
}

TEST_P(Faults, PastTheBlocksShareOfSharedMemory) {
  launch.sharedBytes = 40;
  addresses(isa::kSharedWindowBase, 4);
  code.sources(Opcode::Sw, A0, A0);
  expectFault(FaultKind::IllegalStore, 16, isa::kSharedWindowBase + 64);
}

TEST_P(Faults, StackOverflow) {
  code.setUpStack(launch.stackLog2);
  code.sources(Opcode::Sd, Sp, Sp, -1024);
  code.sources(Opcode::Sd, Sp, Sp, -1032);
  expectFault(FaultKind::StackOverflow, 0, stackTop(0) - 1032);
}

TEST_P(Faults, AnotherThreadsPrivateStack) {
  addresses(stackTop(0) - 8, 0);
  code.immediate(Opcode::Ld, A1, A0, 0);
  expectFault(FaultKind::IllegalLoad, 1, stackTop(0) - 8);
}

TEST_P(Faults, Trap) {
  code.sources(Opcode::Ebreak);
  expectFault(FaultKind::Trap);
}

TEST_P(Faults, DivergentBranch) {
  code.readCsr(A0, Csr::LaneId);
  code.land(code.branch(Opcode::Beq, A0, Zero));
  expectFault(FaultKind::DivergentBranch);
}

TEST_P(Faults, DivergentJump) {
  addresses(TestLaunch::kCodeAddress, 4);
  code.immediate(Opcode::Jalr, Zero, A0, 0);
  expectFault(FaultKind::DivergentBranch);
}

TEST_P(Faults, JoinOnAnEmptyStack) {
  code.constant(A0, 1);
  code.sources(Opcode::Join, A0);
  expectFault(FaultKind::UnbalancedJoin);
}

TEST_P(Faults, DivergenceStackOverflow) {
  code.readCsr(A0, Csr::LaneId);
  code.constant(A1, -1);
  for (unsigned i = 0; i < isa::kWarpLanes; ++i) {
    code.sources(Opcode::Tmc, A1);
    code.registers(Opcode::Split, A2, A0);
  }
  expectFault(FaultKind::UnbalancedJoin);
}

TEST_P(Faults, WarpsAtDifferentBarriers) {
  launch.block = {64, 1, 1};
  code.readCsr(A0, Csr::WarpRank);
  code.immediate(Opcode::Slli, A0, A0, 8);
  code.constant(A1, 2);
  code.sources(Opcode::Bar, A0, A1);
  expectFault(FaultKind::BarrierDeadlock);
}

TEST_P(Faults, BarrierForMoreWarpsThanTheBlockHas) {
  code.constant(A1, 2);
  code.sources(Opcode::Bar, Zero, A1);
  expectFault(FaultKind::BarrierDeadlock);
}

TEST_P(Faults, BarrierForMoreCoresThanRun) {
  code.constant(A0, 1U << 31);
  code.constant(A1, 2);
  code.sources(Opcode::Bar, A0, A1);
  expectFault(FaultKind::BarrierDeadlock);
}

TEST_P(Faults, RecordNamesBlockAndThreadAndEarlierStoresArrive) {
  launch.block = {8, 4, 2};
  launch.grid = {2, 3, 1};
  code.constant(A1, 77);
  storeResult(Zero, A1);
  code.readCsr(A0, Csr::BlockIdY);
  for (const Csr csr : {Csr::BlockIdX, Csr::ThreadIdX, Csr::ThreadIdY, Csr::ThreadIdZ}) {
    code.readCsr(A1, csr);
    code.registers(Opcode::And, A0, A0, A1);
  }
  code.registers(Opcode::Add, A0, A0, T0);
  code.immediate(Opcode::Lh, A1, A0, 0);
  const isa::Fault fault = run();
  EXPECT_EQ(fault.kind, FaultKind::MisalignedLoad);
  EXPECT_EQ(fault.block, (std::array{1U, 1U, 0U}));
  EXPECT_EQ(fault.thread, (std::array{1U, 1U, 1U}));
  EXPECT_EQ(launch.data[0], 77U);
}

TEST_P(Faults, EndlessLoopIsInterrupted) {
  launch.grid = {100, 1, 1};
  code.branchTo(0, Opcode::Jal);
  launch.code = code.words();
  std::atomic<bool> stop = false;
  isa::Launch interruptible = launch.launch();
  interruptible.stop = &stop;
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stop = true;
  });
  EXPECT_EQ(device.run(interruptible).fault.kind, FaultKind::Interrupted);
}

TEST_P(Faults, OlderOfTwoFaultsIsReported) {
  addresses(dataEnd() - 31 * 64, 64);
  code.immediate(Opcode::Lw, A1, A0, 0);
  const uint64_t pc = pcOf(code.here() - 1);
  code.sources(Opcode::Ebreak);
  EXPECT_EQ(run(), (isa::Fault{FaultKind::IllegalLoad, {}, {31, 0, 0}, pc, dataEnd()}));
}

VX_TEST_ON_ALL_DEVICES(Faults);

} // namespace
} // namespace vx::test
