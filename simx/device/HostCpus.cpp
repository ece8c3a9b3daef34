#include "simx/device/HostCpus.h"

#include "support/Ranges.h"

#include <algorithm>
#include <fstream>
#include <sched.h>

namespace vx::simx {
namespace {

/// No limit reads as "max" in version 2 of control groups, and as -1 in version 1.
std::optional<unsigned> quotaOf(const std::string &folder, bool isVersion2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (isVersion2)
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  else if (std::ifstream(folder + "/cpu.cfs_quota_us") >> quota && quota > 0)
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return divideUp(quota, period);
}

} // namespace

std::optional<unsigned> cpuQuota(const std::string &root) {
  std::optional<unsigned> tightest;
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id, controllers, path;
  while (getline(groups, id, ':') && getline(groups, controllers, ':') && getline(groups, path)) {
    const bool isVersion2 = controllers.empty();
    if (!isVersion2 && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;

    // A container may see its own group at the top, whatever the path says.
    const std::string top = root + (isVersion2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    if (!path.ends_with('/'))
      path += '/';
    for (size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      if (const std::optional<unsigned> quota = quotaOf(top + path.substr(0, end), isVersion2))
        tightest = std::min(*quota, tightest.value_or(*quota));
  }
  return tightest;
}

unsigned allowedCpus() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

} // namespace vx::simx
