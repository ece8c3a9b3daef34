// Runs a test's launch on the simulator, in each of the ways that it can execute code.
#pragma once

#include "simx/device/Device.h"
#include "tests/devices/ProgramTest.h"

namespace vx::test {

struct Mode {
  std::string name;
  simx::Options options;

  friend std::ostream &operator<<(std::ostream &stream, const Mode &mode) {
    return stream << mode.name;
  }
};

/// Those that this host can run, each on one thread.
inline std::vector<Mode> allModes() {
  std::vector<Mode> modes;
  for (const simx::Engine *engine : simx::availableEngines()) {
    modes.push_back({std::string(engine->name), {}});
    modes.back().options.engine = engine;
    modes.back().options.translateAfter = 0;
  }
  if (modes.back().name == "avx512") {
    modes.push_back({"translated", {}});
    modes.back().options.translateAfter = 1;
  }
  return modes;
}

class SimxTest : public ProgramTest<Mode> {
protected:
  /// On a new device. Code is interpreted as it is translated, so that mode has a rehearsal first.
  isa::Fault execute() override {
    simx::Device device(options);
    if (options.translateAfter != 0)
      device.run(TestLaunch(launch).launch());
    return device.run(launch.launch());
  }

  simx::Options options = GetParam().options;
};

#define VX_TEST_IN_ALL_MODES(Suite)                                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(allModes()),                                 \
                           testing::PrintToStringParamName())

} // namespace vx::test
