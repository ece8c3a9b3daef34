// libsimx.so as the runtime meets it: its entry point, counters and environment variables.
#include "simx/device/HostCpus.h"
#include "tests/isa/machine-code/Assembler.h"
#include "tests/isa/machine-code/TestLaunch.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace vx::test {
namespace {

using Backend = std::unique_ptr<isa::Backend>;

/// Opens the backend with one variable set. Returns the message, or "" if it opened.
std::string openWith(const char *name, const std::string &value, Backend &backend) {
  setenv(name, value.c_str(), 1);
  isa::Backend *opened = nullptr;
  const char *message = vx_backend_open(isa::kInterfaceVersion, &opened);
  backend.reset(opened);
  unsetenv(name);
  return message != nullptr ? message : "";
}

void runEmptyKernel(const Backend &backend, uint32_t blocks) {
  Assembler code;
  code.retire();
  TestLaunch launch;
  launch.code = code.words();
  launch.block = {10, 1, 1};
  launch.grid = {blocks, 1, 1};
  EXPECT_EQ(runToEnd(*backend, launch.launch()).fault.kind, isa::FaultKind::None);
}

TEST(Backend, CountsInstructionsByCore) {
  Backend backend;
  ASSERT_EQ(openWith("VORTEX_SIMX_CORES", "3", backend), "");
  EXPECT_EQ(backend->shape().cores, 3U);
  runEmptyKernel(backend, 2);
  runEmptyKernel(backend, 0);

  const auto counter = [&](uint32_t csr, uint32_t core) -> int64_t {
    return backend->readCounter(0, csr, core).value_or(-1);
  };
  EXPECT_EQ(counter(0xB02, 1), 5);
  EXPECT_EQ(counter(0xB03, 1), 50);
  EXPECT_EQ(counter(0xB02, 2), 0);
  EXPECT_EQ(counter(0xB02, 3), -1);
  EXPECT_EQ(counter(0xB04, 0), -1);
  EXPECT_STREQ(backend->counterName(0, 0xB03), "thread instructions");
  EXPECT_EQ(backend->counterName(1, 0xB03), nullptr);
  backend.reset();
}

TEST(Backend, RefusesBadSettings) {
  Backend backend;
  EXPECT_EQ(openWith("VORTEX_SIMX_THREADS", "0", backend),
            "VORTEX_SIMX_THREADS is '0', but must be a number from 1 to 1024");
  EXPECT_EQ(openWith("VORTEX_SIMX_CORES", "2x", backend),
            "VORTEX_SIMX_CORES is '2x', but must be a number from 1 to 128");
  EXPECT_TRUE(openWith("VORTEX_SIMX_ENGINE", "fast", backend)
                  .starts_with("VORTEX_SIMX_ENGINE is 'fast', but must be one that this host can "
                               "run: portable"));
  EXPECT_EQ(openWith("VORTEX_SIMX_TRACE", "/no/such/folder", backend),
            "cannot write the trace to '/no/such/folder': No such file or directory");
}

TEST(Backend, TellsOtherReleasesToBuildAgain) {
  for (const uint32_t version : {1U, 2U, isa::kInterfaceVersion + 1})
    EXPECT_STREQ(vx_backend_open(version, nullptr),
                 "this program was built by another release of vxcc; build it again");
}

TEST(Backend, FindsTheTightestCpuQuota) {
  const std::string root = testing::TempDir() + "simx-groups-" + std::to_string(getpid());
  const auto write = [&](const std::string &path, const char *text) {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  };
  EXPECT_EQ(simx::cpuQuota(root), std::nullopt);

  write("/proc/self/cgroup", "0::/pod/job\n");
  write("/sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(simx::cpuQuota(root), std::nullopt);
  write("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  write("/sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(simx::cpuQuota(root), 3U);

  write("/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(simx::cpuQuota(root), std::nullopt);
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(simx::cpuQuota(root), 1U);
  std::filesystem::remove_all(root);
}

TEST(Backend, TracesEachInstruction) {
  const std::string path = testing::TempDir() + "simx-trace-" + std::to_string(getpid());
  Backend backend;
  ASSERT_EQ(openWith("VORTEX_SIMX_TRACE", path, backend), "");
  runEmptyKernel(backend, 1);
  backend.reset();

  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);)
    lines.push_back(line);
  std::remove(path.c_str());
  ASSERT_EQ(lines.size(), 6U);
  EXPECT_EQ(lines.back(), "block (0,0,0) warp 0 mask 000003ff pc 180000014  tmc zero");
}

} // namespace
} // namespace vx::test
