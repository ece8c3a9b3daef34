// Opens backend libraries as libvortex does, and runs hand-made launches on them.
#pragma once

#include "tests/isa/machine-code/TestLaunch.h"

#include <cstdlib>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <map>
#include <memory>
#include <ostream>

namespace vx::isa {

inline bool operator==(const Fault &a, const Fault &b) {
  return std::tie(a.kind, a.block, a.thread, a.pc, a.address) ==
         std::tie(b.kind, b.block, b.thread, b.pc, b.address);
}

inline std::ostream &operator<<(std::ostream &out, const Fault &fault) {
  return out << describe(fault.kind) << " in block " << testing::PrintToString(fault.block)
             << " thread " << testing::PrintToString(fault.thread) << std::hex << " pc 0x"
             << fault.pc << " address 0x" << fault.address << std::dec;
}

} // namespace vx::isa

namespace vx::test {

/// A backend library, and the variables with which it is opened.
struct Target {
  std::string name;
  const char *library;
  std::map<std::string, std::string> environment;

  friend std::ostream &operator<<(std::ostream &out, const Target &target) {
    return out << target.name;
  }
};

/// The configured GPU and a small one with two cores and other settings, in lockstep. None if the
/// RTL is not built.
inline std::vector<Target> rtlTargets() {
#ifdef VX_RTLSIM_LIBRARY
  return {{"rtlsim", VX_RTLSIM_LIBRARY, {{"VORTEX_RTLSIM_LOCKSTEP", "1"}}},
          {"rtlsim_two_cores",
           VX_TWO_CORE_LIBRARY,
           {{"VORTEX_RTLSIM_LOCKSTEP", "1"},
            {"VORTEX_RTLSIM_SCHEDULER", "greedy"},
            {"VORTEX_RTLSIM_DRAM_BANKS", "4"}}}};
#else
  return {};
#endif
}

class OpenedBackend {
public:
  /// Throws the backend's message if it does not open.
  explicit OpenedBackend(const Target &target) {
    void *handle = dlopen(target.library, RTLD_NOW);
    if (handle == nullptr)
      throw std::runtime_error(dlerror());
    auto *open = reinterpret_cast<decltype(vx_backend_open) *>(dlsym(handle, "vx_backend_open"));

    for (const auto &[name, value] : target.environment)
      setenv(name.c_str(), value.c_str(), 1);
    isa::Backend *opened = nullptr;
    const char *error = open(isa::kInterfaceVersion, &opened);
    backend.reset(opened);
    for (const auto &[name, value] : target.environment)
      unsetenv(name.c_str());
    if (error != nullptr)
      throw std::runtime_error(error);
  }

  isa::DeviceShape shape() const { return backend->shape(); }

  isa::LaunchEnd run(const isa::Launch &launch) const { return runToEnd(*backend, launch); }
  isa::Fault run(TestLaunch &launch) const { return run(launch.launch()).fault; }

  /// The counter of that name, summed over the cores.
  uint64_t counter(std::string_view name) const {
    constexpr uint32_t kClasses = 8;
    uint64_t sum = 0;
    for (uint32_t counterClass = 0; counterClass < kClasses; ++counterClass)
      for (uint32_t csr = 0xB00; csr <= 0xB1F; ++csr)
        if (const char *found = backend->counterName(counterClass, csr); found && found == name) {
          for (uint32_t core = 0; core < shape().cores; ++core) {
            const std::optional<uint64_t> value = backend->readCounter(counterClass, csr, core);
            EXPECT_TRUE(value);
            sum += value.value_or(0);
          }
          return sum;
        }
    throw std::runtime_error("no counter is named " + std::string(name));
  }

  std::unique_ptr<isa::Backend> backend;
};

} // namespace vx::test
