// vxprof works out transactions from addresses. The RTL counts its own, and the two must agree.
#include "tools/vxprof/library/AccessMeter.h"

#include "isa/backend/Observer.h"
#include "isa/model/Operation.h"
#include "tests/isa/backend/Backends.h"
#include "tests/isa/backend/ProgramTest.h"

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
    // By word and not by pc, so that each meter meets many patterns, positions and spaces.
    if (step.addresses != nullptr)
      meters.try_emplace(step.word, step.word)
          .first->second.charge(model, step.mask, step.addresses, traffic);
  }

  uint64_t transactions(Space space) const {
    return traffic[static_cast<size_t>(space)].transactions;
  }

  uint64_t instructions = 0;
  prof::TrafficBySpace traffic;

private:
  const isa::Launch &launch;
  prof::MemoryModel model;
  std::map<uint32_t, prof::AccessMeter> meters;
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
    const OpenedBackend device(GetParam());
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

  /// a2 = for each lane, the offset of an element of that kind.
  void choosePattern(Kind kind) {
    code.readCsr(A2, Csr::LaneId);
    code.immediate(Opcode::Srli, A2, A2, random() % 4 == 0 ? random() % 6 : 0);
    code.constant(T0, (random() % 2 == 0 ? random() % 4 : random() % 130) * kind.bytes);
    code.registers(Opcode::Mul, A2, A2, T0);
  }

  /// Accesses the pattern, somewhere in the bytes from `base` on.
  void access(Kind kind, unsigned base, unsigned bytes) {
    code.immediate(Opcode::Addi, A0, A2, random() % 64 * kind.bytes);
    code.constant(T0, bytes - 1);
    code.registers(Opcode::And, A0, A0, T0);
    code.registers(Opcode::Add, A0, A0, base);

    const model::Operation operation = model::operationOf(kind.opcode);
    if (operation.isAtomic())
      code.registers(kind.opcode, A1, A0, Zero);
    else if (operation.writesMemory())
      code.sources(kind.opcode, A0, Zero);
    else
      code.immediate(kind.opcode, A1, A0, 0);
  }

  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): a test must repeat.
};

TEST_P(MemoryModel, AgreesWithTheCountersOnRandomAccesses) {
  launch.block = {32 + 21, 1, 1};
  launch.sharedBytes = kSharedAndGlobalBytes;
  code.setUpStack(launch.stackLog2);
  code.immediate(Opcode::Addi, Sp, Sp, -static_cast<int>(kStackBytes));
  code.readCsr(S0, Csr::Mscratch);
  code.readCsr(S1, Csr::BlockSharedBase);
  // s2 = shared memory in the odd lanes, and global memory in the even ones.
  code.readCsr(T0, Csr::LaneId);
  code.immediate(Opcode::Andi, T0, T0, 1);
  code.registers(Opcode::Sub, S2, S1, S0);
  code.registers(Opcode::Mul, S2, S2, T0);
  code.registers(Opcode::Add, S2, S2, S0);

  for (int round = 0; round < 60; ++round) {
    const Kind kind = kKinds[random() % std::size(kKinds)];
    choosePattern(kind);
    for (const unsigned base : {S0, S0, S0, S1, S1, S1, S2, Sp, Sp})
      access(kind, base, base == Sp ? kStackBytes : kSharedAndGlobalBytes);
  }
  runCleanly();
}

INSTANTIATE_TEST_SUITE_P(Sizes, MemoryModel, testing::ValuesIn(rtlTargets()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace vx::test
