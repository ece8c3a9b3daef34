// Runs a test's launch on the simulator, in each of the ways that it can execute code.
#pragma once

#include "simx/device/Simulator.h"
#include "tests/isa/backend/ProgramTest.h"

namespace vx::test {

struct Mode {
  std::string name;
  simx::Options options;

  friend std::ostream &operator<<(std::ostream &stream, const Mode &mode) {
    return stream << mode.name;
  }
};

inline simx::Options optionsFor(const simx::Engine &engine, unsigned translateAfter,
                                simx::jit::Gathering gathering = simx::jit::Gathering::Always) {
  simx::Options options;
  options.engine = &engine;
  options.translation.translateAfter = translateAfter;
  options.translation.translatorPath = VX_SIMX_TRANSLATOR;
  options.translation.usesCache = false;
  options.translation.gathering = gathering;
  return options;
}

/// Those that this host can run, each on one thread.
inline std::vector<Mode> translatedModes() {
  std::vector<Mode> modes;
  for (const simx::Engine *engine : simx::availableEngines())
    if (simx::translationHostOf(*engine))
      modes.push_back({std::string(engine->name) + "_translated", optionsFor(*engine, 1)});
  if (!modes.empty())
    modes.push_back({"translated_without_gathers",
                     optionsFor(*modes.back().options.engine, 1, simx::jit::Gathering::Never)});
  return modes;
}

inline std::vector<Mode> allModes() {
  std::vector<Mode> modes = translatedModes();
  for (const simx::Engine *engine : simx::availableEngines())
    modes.push_back({std::string(engine->name), optionsFor(*engine, 0)});
  return modes;
}

class SimxTest : public ProgramTest<Mode> {
protected:
  /// On a new device.
  isa::Fault execute() override {
    simx::Simulator device(options);
    const isa::Fault fault = runToEnd(device, launch.launch()).fault;
    EXPECT_EQ(device.translatedInstructions() != 0, options.translation.translateAfter != 0);
    return fault;
  }

  simx::Options options = GetParam().options;
};

#define VX_TEST_IN_ALL_MODES(Suite)                                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(allModes()),                                 \
                           testing::PrintToStringParamName())

} // namespace vx::test
