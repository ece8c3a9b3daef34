// Random instruction streams, in lockstep with the reference model. Each must also leave the memory
// that it leaves on libsimx. VX_FUZZ_FIRST_SEED and VX_FUZZ_SEEDS choose the streams.
#include "tests/isa/backend/Backends.h"
#include "tests/isa/machine-code/RandomStream.h"

namespace vx::test {
namespace {

class Streams : public testing::TestWithParam<Target> {
protected:
  OpenedBackend rtl{GetParam()};
  OpenedBackend simx{{"simx", VX_SIMX_LIBRARY, {}}};
};

INSTANTIATE_TEST_SUITE_P(, Streams, testing::ValuesIn(rtlTargets()),
                         testing::PrintToStringParamName());

TEST_P(Streams, AgreeWithSimx) {
  const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
  const uint64_t count = numberFromEnvironment("VX_FUZZ_SEEDS", 40);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const bool mayFault = seed % 4 == 1;
    TestLaunch launch = randomStream(
        seed, {.length = 400, .hasWarpProducts = true, .faultRarity = mayFault ? 60U : 0U});
    TestLaunch expected = launch;
    const bool faults = simx.run(expected).kind != isa::FaultKind::None;

    // Which warp faults first depends on the schedule. Lockstep checks the record itself.
    const std::string name = "seed " + std::to_string(seed);
    isa::Launch described = launch.launch();
    described.kernelName = name.c_str();
    const isa::Fault fault = rtl.run(described).fault;
    ASSERT_EQ(fault.kind != isa::FaultKind::None, faults) << name << ": " << fault;
    ASSERT_TRUE(faults || launch.data == expected.data) << name;
  }
}

/// The launch of a stream, with its code and data moved to the `place`th of many places.
isa::Launch moved(TestLaunch &stream, uint64_t place, std::vector<isa::Region> &regions) {
  using isa::Dcr;
  const uint64_t distance = place << 24;
  isa::Launch launch = stream.launch();
  for (isa::Region region : launch.memory->all()) {
    region.address += distance;
    regions.push_back(region);
  }
  for (const Dcr dcr : {Dcr::StartAddressLow, Dcr::KernelEntryLow, Dcr::ArgumentsLow})
    launch.dcrs.setAddress(dcr, launch.dcrs.address(dcr) + distance);
  launch.imageAddress += distance;
  return launch;
}

/// Gives the first fault, or none.
isa::Fault runTogether(OpenedBackend &device, std::vector<TestLaunch> &streams) {
  std::vector<isa::Region> regions;
  std::vector<isa::Launch> launches;
  for (TestLaunch &stream : streams) {
    stream.privateHarts = true;
    launches.push_back(moved(stream, launches.size(), regions));
  }
  std::ranges::sort(regions, {}, &isa::Region::address);
  const isa::FixedRegions memory(regions);
  for (isa::Launch &launch : launches) {
    launch.memory = &memory;
    device.backend->submit(launch);
  }

  std::vector<isa::LaunchEnd> ended;
  while (ended.size() < launches.size())
    device.backend->advance(ended);
  for (const isa::LaunchEnd &end : ended)
    if (end.fault.kind != isa::FaultKind::None)
      return end.fault;
  return {};
}

TEST_P(Streams, AgreeWithSimxWhenTheyShareCores) {
  constexpr uint64_t kTogether = 12;
  const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
  const uint64_t count = numberFromEnvironment("VX_FUZZ_SEEDS", kTogether);
  for (uint64_t seed = first; seed < first + count; seed += kTogether) {
    std::vector<TestLaunch> streams;
    streams.reserve(kTogether);
    for (uint64_t index = 0; index < kTogether; ++index)
      streams.push_back(randomStream(seed + index, {.length = 200}));
    std::vector<TestLaunch> expected = streams;
    ASSERT_EQ(runTogether(simx, expected), isa::Fault{});
    ASSERT_EQ(runTogether(rtl, streams), isa::Fault{});
    for (uint64_t index = 0; index < kTogether; ++index)
      ASSERT_TRUE(streams[index].data == expected[index].data) << "seed " << seed + index;
  }
}

TEST_P(Streams, FaultAmongOthersAsTheModelDoes) {
  constexpr uint64_t kTogether = 4;
  const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
  const uint64_t count = numberFromEnvironment("VX_FUZZ_SEEDS", 4 * kTogether);
  for (uint64_t seed = first; seed < first + count; seed += kTogether) {
    std::vector<TestLaunch> streams;
    streams.reserve(kTogether);
    for (uint64_t index = 0; index < kTogether; ++index)
      streams.push_back(randomStream(seed + index, {.length = 200, .faultRarity = 40}));
    std::vector<TestLaunch> onSimx = streams;
    const bool faults = runTogether(simx, onSimx).kind != isa::FaultKind::None;

    // Lockstep checks the record itself. Those that the fault interrupts come after it.
    const isa::FaultKind kind = runTogether(rtl, streams).kind;
    ASSERT_EQ(kind != isa::FaultKind::None, faults) << "seed " << seed;
    ASSERT_NE(kind, isa::FaultKind::Interrupted) << "seed " << seed;
  }
}

TEST_P(Streams, NeedNoStateThatResetLeavesAlone) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    Target target = GetParam();
    target.environment = {{"VORTEX_RTLSIM_RANDOM_STATE", std::to_string(seed)}};
    TestLaunch launch = randomStream(seed, {.length = 100});
    TestLaunch expected = launch;
    ASSERT_EQ(simx.run(expected), isa::Fault{});
    ASSERT_EQ(OpenedBackend(target).run(launch), isa::Fault{}) << "seed " << seed;
    ASSERT_TRUE(launch.data == expected.data) << "seed " << seed;
  }
}

} // namespace
} // namespace vx::test
