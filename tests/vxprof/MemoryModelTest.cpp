// vxprof works out transactions from addresses. The RTL counts its own, and the two must agree.
#include "tools/vxprof/library/MemoryModel.h"

#include "isa/Observer.h"
#include "simx/model/Operation.h"
#include "tests/devices/Device.h"
#include "tests/devices/ProgramTest.h"

#include <random>

namespace vx::test {
namespace {

using isa::Opcode;
using prof::Space;

class Charger final : public isa::LaunchObserver, public isa::StepObserver {
public:
  explicit Charger(const isa::Launch &launch) : launch(launch) {}

  void setSharedBanks(unsigned count) override { model = prof::MemoryModel(launch, count); }
  isa::StepObserver &forThread(unsigned /*number*/) override { return *this; }

  void executed(const isa::Step &step) override {
    ++instructions;
    if (step.addresses != nullptr)
      model.charge(prof::AccessForm::of(step.word), step.mask, step.addresses, traffic);
  }

  uint64_t transactions(Space space) const {
    return traffic[static_cast<size_t>(space)].transactions;
  }

  uint64_t instructions = 0;
  std::array<prof::Traffic, prof::kSpaceCount> traffic;

private:
  const isa::Launch &launch;
  prof::MemoryModel model;
};

struct Kind {
  Opcode opcode;
  unsigned bytes;
};

constexpr Kind kKinds[] = {{Opcode::Lbu, 1}, {Opcode::Lh, 2},      {Opcode::Lw, 4},
                           {Opcode::Ld, 8},  {Opcode::Sb, 1},      {Opcode::Sw, 4},
                           {Opcode::Sd, 8},  {Opcode::AmoaddW, 4}, {Opcode::AmoaddD, 8}};
constexpr unsigned kSharedAndGlobalBytes = 4096;
constexpr unsigned kStackBytes = 128;

class MemoryModel : public ProgramTest<Target> {
protected:
  isa::Fault execute() override {
    isa::Launch observed = launch.launch();
    Charger charger(observed);
    observed.observer = &charger;
    const Device device(GetParam());
    const isa::Fault fault = device.run(observed).fault;

    EXPECT_EQ(charger.instructions, device.counter("warp instructions"));
    EXPECT_EQ(charger.transactions(Space::Shared), device.counter("shared memory passes"));
    EXPECT_EQ(charger.transactions(Space::Global) + charger.transactions(Space::Stack) +
                  charger.transactions(Space::Constant),
              device.counter("global memory passes"));
    for (const prof::Traffic &traffic : charger.traffic)
      EXPECT_LE(traffic.fewestTransactions, traffic.transactions);
    return fault;
  }

  /// Each lane accesses an element that depends on its number, in the bytes from `base` on.
  void accessAtRandom(unsigned base, unsigned bytes) {
    const Kind kind = kKinds[random() % std::size(kKinds)];
    code.readCsr(A0, Csr::LaneId);
    code.immediate(Opcode::Srli, A0, A0, random() % 4 == 0 ? random() % 6 : 0);
    code.constant(T0, (random() % 2 == 0 ? random() % 4 : random() % 130) * kind.bytes);
    code.registers(Opcode::Mul, A0, A0, T0);
    code.immediate(Opcode::Addi, A0, A0, random() % 64 * kind.bytes);
    code.constant(T0, bytes - 1);
    code.registers(Opcode::And, A0, A0, T0);
    code.registers(Opcode::Add, A0, A0, base);

    const simx::Operation operation = simx::operationOf(kind.opcode);
    if (operation.isAtomic())
      code.registers(kind.opcode, A1, A0, Zero);
    else if (operation.writesMemory())
      code.sources(kind.opcode, A0, Zero);
    else
      code.immediate(kind.opcode, A1, A0, 0);
  }

  std::mt19937 random{1};
};

TEST_P(MemoryModel, AgreesWithTheCountersOnRandomAccesses) {
  launch.block = {32 + 21, 1, 1};
  launch.sharedBytes = kSharedAndGlobalBytes;
  code.setUpStack(launch.stackLog2);
  code.immediate(Opcode::Addi, Sp, Sp, -static_cast<int>(kStackBytes));
  code.readCsr(S0, Csr::Mscratch);
  code.readCsr(S1, Csr::BlockSharedBase);
  for (int round = 0; round < 150; ++round) {
    accessAtRandom(S0, kSharedAndGlobalBytes);
    accessAtRandom(S1, kSharedAndGlobalBytes);
    accessAtRandom(Sp, kStackBytes);
  }
  runCleanly();
}

INSTANTIATE_TEST_SUITE_P(Sizes, MemoryModel, testing::ValuesIn(rtlTargets()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace vx::test
