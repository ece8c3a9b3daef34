// How many CPUs the process may keep busy.
#pragma once

#include <optional>
#include <string>

namespace vx::simx {

/// The tightest quota of the process's control groups and their parents, rounded up. `root` is
/// where /proc and /sys are.
std::optional<unsigned> cpuQuota(const std::string &root = "");

/// Those that it may run on.
unsigned allowedCpus();

} // namespace vx::simx
