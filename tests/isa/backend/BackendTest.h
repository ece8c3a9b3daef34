// Tests of what every device promises. Each runs through the backend interface: on each of simx's
// engines, on simx with two cores, and on both sizes of the RTL in lockstep, where that is built.
#pragma once

#include "simx/engine/Engine.h"
#include "tests/isa/backend/Backends.h"
#include "tests/isa/backend/ProgramTest.h"

namespace vx::test {

inline std::vector<Target> allTargets() {
  std::vector<Target> targets = rtlTargets();
  for (const simx::Engine *engine : simx::availableEngines()) {
    const std::string name(engine->name);
    targets.push_back({"simx_" + name,
                       VX_SIMX_LIBRARY,
                       {{"VORTEX_SIMX_ENGINE", name},
                        {"VORTEX_SIMX_THREADS", "1"},
                        {"VORTEX_SIMX_TRANSLATE_AFTER", "0"}}});
  }
  targets.push_back({"simx_translated",
                     VX_SIMX_LIBRARY,
                     {{"VORTEX_SIMX_TRANSLATE_AFTER", "1"}, {"VORTEX_SIMX_THREADS", "1"}}});
  targets.push_back({"simx_two_cores",
                     VX_SIMX_LIBRARY,
                     {{"VORTEX_SIMX_CORES", "2"}, {"VORTEX_SIMX_THREADS", "2"}}});
  return targets;
}

class DeviceTest : public ProgramTest<Target> {
protected:
  isa::Fault execute() override { return device.run(launch); }

  OpenedBackend device{GetParam()};
};

#define VX_TEST_ON_ALL_DEVICES(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(allTargets()),                               \
                           testing::PrintToStringParamName())

} // namespace vx::test
