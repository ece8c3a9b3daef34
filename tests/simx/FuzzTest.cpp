// Random instruction streams must leave the same memory, count the same instructions and raise the
// same fault on the simulator as on the reference model. VX_FUZZ_SEEDS sets how many are run.
#include "isa/model/Lockstep.h"
#include "tests/isa/machine-code/RandomStream.h"
#include "tests/simx/Harness.h"

#include <set>

namespace vx::test {
namespace {

/// The reference runs all blocks in one place.
constexpr isa::DeviceShape kShape{.cores = 1};

struct Outcome {
  /// Each warp's fault. Which of them a device meets first is up to its schedule.
  std::vector<isa::Fault> faults;
  simx::Counters counters;
};

Outcome runReference(TestLaunch &launch, std::set<isa::Opcode> &executed) {
  const model::Grid grid(kShape, launch.launch());
  model::Lockstep model(kShape);
  Outcome outcome;
  for (uint64_t block = 0; block < grid.blockCount && outcome.faults.empty(); ++block)
    for (uint32_t rank = 0; rank < grid.blockWarps; ++rank) {
      model::ReferenceWarp &warp = model.dispatch(grid, {0, rank, 0, rank}, grid.blockIndex(block));
      while (warp.mask != 0) {
        const model::Step step = warp.step();
        executed.insert(step.instruction.opcode);
        outcome.counters += {1, static_cast<uint64_t>(std::popcount(step.mask))};
        if (step.fault.kind != isa::FaultKind::None) {
          outcome.faults.push_back(step.fault);
          break;
        }
      }
    }
  return outcome;
}

testing::AssertionResult agrees(simx::Simulator &device, TestLaunch actual,
                                const TestLaunch &expected, const Outcome &outcome) {
  const simx::Counters before = device.counters(0);
  const isa::Fault fault = runToEnd(device, actual.launch()).fault;
  if (fault.kind != isa::FaultKind::None || !outcome.faults.empty()) {
    for (const isa::Fault &other : outcome.faults)
      if (std::tie(fault.kind, fault.block, fault.thread, fault.pc, fault.address) ==
          std::tie(other.kind, other.block, other.thread, other.pc, other.address))
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << (testing::Message() << std::hex << "unexpected outcome: " << isa::describe(fault.kind)
                                  << " at " << fault.pc);
  }

  const auto [ours, theirs] = std::ranges::mismatch(actual.data, expected.data);
  if (ours != actual.data.end())
    return testing::AssertionFailure()
           << (testing::Message() << "byte " << 8 * (ours - actual.data.begin()) << " on holds "
                                  << std::hex << *ours << " instead of " << *theirs);
  if (device.counters(0) - before != outcome.counters)
    return testing::AssertionFailure() << "the instruction counts differ";
  return testing::AssertionSuccess();
}

/// The devices last, so that each program meets what the last one left in their caches.
class Fuzz : public testing::Test {
protected:
  void add(Mode mode) {
    mode.options.shape = kShape;
    modes.push_back(mode);
    devices.push_back(std::make_unique<simx::Simulator>(mode.options));
  }

  /// `check` takes the seed, and a function that runs its program on a device.
  template <class Check> void forEachSeed(uint64_t defaultCount, Check check) {
    const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
    seedCount = numberFromEnvironment("VX_FUZZ_SEEDS", defaultCount);
    for (uint64_t seed = first; seed < first + seedCount && !HasFailure(); ++seed) {
      const bool isLarge = seed % largeRarity == 0;
      const StreamOptions options{.length = isLarge ? (seed % 3 == 0 ? 400U : 100U) : 60U,
                                  .hasFewRegisters = !isLarge,
                                  .readsFloatFlags = readsFloatFlags && seed % 8 == 0,
                                  .hasWarpProducts = true,
                                  .faultRarity = seed % 10 == 1 ? 40U : 0U};
      const TestLaunch launch = randomStream(seed, options);
      TestLaunch expected = launch;
      const Outcome outcome = runReference(expected, executed);
      ASSERT_TRUE(options.faultRarity != 0 || outcome.faults.empty()) << "seed " << seed;
      check(seed, [&](size_t device) {
        ASSERT_TRUE(agrees(*devices[device], launch, expected, outcome))
            << modes[device] << ", seed " << seed << '\n'
            << TestLaunch(launch).listing();
      });
    }
  }

  bool readsFloatFlags = false;
  /// One program in this many uses all the registers.
  uint64_t largeRarity = 1;
  std::vector<Mode> modes;
  std::vector<std::unique_ptr<simx::Simulator>> devices;
  uint64_t seedCount = 0;
  std::set<isa::Opcode> executed;
};

TEST_F(Fuzz, EveryEngineAgreesWithTheReferenceModel) {
  readsFloatFlags = true;
  for (const simx::Engine *engine : simx::availableEngines())
    add({std::string(engine->name), optionsFor(*engine, 0)});
  forEachSeed(1000, [&](uint64_t, auto runOn) {
    for (size_t device = 0; device < devices.size(); ++device)
      runOn(device);
  });

  // The scheduler's tests cover these, whose effect is on other warps.
  executed.insert({isa::Opcode::Wspawn, isa::Opcode::BarArrive, isa::Opcode::BarWait});
  for (const isa::OpcodeInfo &row : isa::kOpcodes)
    EXPECT_TRUE(seedCount < 100 || executed.contains(row.opcode)) << row.mnemonic << " never ran";
}

// Translating takes far longer than running, so the kinds of host take the seeds in turn. Every
// fifth program is translated in mid-launch, as far as it has run by then.
TEST_F(Fuzz, TranslatedCodeAgreesWithTheReferenceModel) {
  for (Mode mode : translatedModes()) {
    add(mode);
    mode.name += " in mid-launch";
    mode.options.translation.translateAfter = 2;
    add(mode);
  }
  largeRarity = 13;
  ASSERT_FALSE(devices.empty()) << "this host has no translator";

  forEachSeed(60, [&](uint64_t seed, auto runOn) {
    const bool isForced = seed % 5 != 4;
    const size_t device = seed / 2 % (devices.size() / 2) * 2 + (isForced ? 0 : 1);
    const uint64_t before = devices[device]->translatedInstructions();
    // Later runs meet the windows that the first has moved, and what is translated anew.
    for (unsigned run = 0; run < (isForced ? 2 : 4) && !HasFailure(); ++run)
      runOn(device);
    EXPECT_TRUE(!isForced || devices[device]->translatedInstructions() > before) << "seed " << seed;
  });

  uint64_t translated = 0;
  uint64_t all = 0;
  for (const auto &device : devices) {
    translated += device->translatedInstructions();
    all += device->warpInstructions();
  }
  std::cout << translated << " of " << all << " warp instructions ran translated\n";
  EXPECT_TRUE(seedCount < 20 || translated > all / 2);
}

} // namespace
} // namespace vx::test
