// The engines compute with the host's floating point, whose settings are the program's to change.
#pragma once

#include <cfenv>

namespace vx::simx {

/// Puts the host's floating point in its default state: round to nearest, no flushing, no traps.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
};

} // namespace vx::simx
