// Random instruction streams, in lockstep with the reference model. Each must also leave the memory
// that it leaves on libsimx. VX_FUZZ_FIRST_SEED and VX_FUZZ_SEEDS choose the streams.
#include "tests/isa/backend/Backends.h"
#include "tests/isa/machine-code/RandomStream.h"

namespace vx::test {
namespace {

class Streams : public testing::TestWithParam<Target> {
protected:
  Device rtl{GetParam()};
  Device simx{{"simx", VX_SIMX_LIBRARY, {}}};
};

INSTANTIATE_TEST_SUITE_P(, Streams, testing::ValuesIn(rtlTargets()),
                         testing::PrintToStringParamName());

TEST_P(Streams, AgreeWithSimx) {
  const uint64_t first = numberFromEnvironment("VX_FUZZ_FIRST_SEED", 0);
  const uint64_t count = numberFromEnvironment("VX_FUZZ_SEEDS", 40);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const bool mayFault = seed % 4 == 1;
    TestLaunch launch = randomStream(seed, {.length = 400, .faultRarity = mayFault ? 60U : 0U});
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

TEST_P(Streams, NeedNoStateThatResetLeavesAlone) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    Target target = GetParam();
    target.environment = {{"VORTEX_RTLSIM_RANDOM_STATE", std::to_string(seed)}};
    TestLaunch launch = randomStream(seed, {.length = 100});
    TestLaunch expected = launch;
    ASSERT_EQ(simx.run(expected), isa::Fault{});
    ASSERT_EQ(Device(target).run(launch), isa::Fault{}) << "seed " << seed;
    ASSERT_TRUE(launch.data == expected.data) << "seed " << seed;
  }
}

} // namespace
} // namespace vx::test
