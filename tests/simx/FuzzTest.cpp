// Random instruction streams must leave the same memory, count the same instructions and raise the
// same fault on the simulator as on the reference model. VX_FUZZ_SEEDS sets how many are run.
#include "simx/model/Lockstep.h"
#include "tests/simx/Harness.h"
#include "tests/streams/RandomStream.h"

#include <set>

namespace vx::test {
namespace {

struct Outcome {
  /// Each warp's fault. Which of them a device meets first is up to its schedule.
  std::vector<isa::Fault> faults;
  simx::Counters counters;
};

Outcome runReference(TestLaunch &launch, std::set<isa::Opcode> &executed) {
  const simx::Grid grid({}, launch.launch());
  simx::Lockstep model({}, launch.launch());
  Outcome outcome;
  for (uint64_t block = 0; block < grid.blockCount && outcome.faults.empty(); ++block)
    for (uint32_t rank = 0; rank < grid.blockWarps; ++rank) {
      simx::ReferenceWarp &warp = model.dispatch({0, rank, 0, rank}, grid.blockIndex(block));
      while (warp.mask != 0) {
        const simx::Step step = warp.step();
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

testing::AssertionResult agrees(simx::Device &device, TestLaunch actual, const TestLaunch &expected,
                                const Outcome &outcome) {
  const simx::Counters before = device.counters(0);
  const isa::Fault fault = device.run(actual.launch());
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

TEST(Fuzz, EveryModeAgreesWithTheReferenceModel) {
  // The devices last, so that each program meets what the last one left in their caches.
  const std::vector<Mode> modes = allModes();
  std::vector<std::unique_ptr<simx::Device>> devices;
  devices.reserve(modes.size());
  for (const Mode &mode : modes)
    devices.push_back(std::make_unique<simx::Device>(mode.options));

  std::set<isa::Opcode> executed;
  const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
  const uint64_t count = numberFromEnvironment("VX_FUZZ_SEEDS", 1000);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const StreamOptions options{.length = seed % 3 == 0 ? 400U : 100U,
                                .readsFloatFlags = seed % 8 == 0,
                                .faultRarity = seed % 10 == 1 ? 40U : 0U};
    const TestLaunch launch = randomStream(seed, options);
    TestLaunch expected = launch;
    const Outcome outcome = runReference(expected, executed);
    ASSERT_TRUE(options.faultRarity != 0 || outcome.faults.empty()) << "seed " << seed;
    // Each run of a program finds more of it translated.
    for (size_t i = 0; i < modes.size(); ++i)
      for (unsigned run = 0; run < (modes[i].options.translateAfter != 0 ? 3 : 1); ++run)
        ASSERT_TRUE(agrees(*devices[i], launch, expected, outcome))
            << modes[i] << ", seed " << seed << '\n'
            << launch.listing();
  }

  // The scheduler's tests cover these, whose effect is on other warps.
  executed.insert({isa::Opcode::Wspawn, isa::Opcode::BarArrive, isa::Opcode::BarWait});
  for (const isa::OpcodeInfo &row : isa::kOpcodes)
    EXPECT_TRUE(count < 100 || executed.contains(row.opcode)) << row.mnemonic << " never ran";
}

} // namespace
} // namespace vx::test
