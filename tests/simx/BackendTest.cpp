// libsimx.so as the runtime meets it: its entry point, counters and environment variables.
#include "tests/isa/machine-code/Assembler.h"
#include "tests/isa/machine-code/TestLaunch.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <unistd.h>

namespace vx::test {
namespace {

/// Opens the backend with one variable set. Returns the message, or "" if it opened.
std::string openWith(const char *name, const std::string &value, isa::Backend &backend) {
  setenv(name, value.c_str(), 1);
  const char *message = vx_backend_open(isa::kBackendVersion, &backend);
  unsetenv(name);
  return message != nullptr ? message : "";
}

void runEmptyKernel(const isa::Backend &backend, uint32_t blocks) {
  Assembler code;
  code.retire();
  TestLaunch launch;
  launch.code = code.words();
  launch.block = {10, 1, 1};
  launch.grid = {blocks, 1, 1};
  const isa::Launch described = launch.launch();
  isa::LaunchResult result;
  backend.run(backend.device, &described, &result);
  EXPECT_EQ(result.fault.kind, isa::FaultKind::None);
}

TEST(Backend, CountsInstructionsByCore) {
  isa::Backend backend{};
  ASSERT_EQ(openWith("VORTEX_SIMX_CORES", "3", backend), "");
  EXPECT_EQ(backend.shape.cores, 3U);
  runEmptyKernel(backend, 2);
  runEmptyKernel(backend, 0);

  const auto counter = [&](uint32_t csr, uint32_t core) -> int64_t {
    uint64_t value = 0;
    return backend.readCounter(backend.device, 0, csr, core, &value) ? value : -1;
  };
  EXPECT_EQ(counter(0xB02, 1), 5);
  EXPECT_EQ(counter(0xB03, 1), 50);
  EXPECT_EQ(counter(0xB02, 2), 0);
  EXPECT_EQ(counter(0xB02, 3), -1);
  EXPECT_EQ(counter(0xB04, 0), -1);
  EXPECT_STREQ(backend.counterName(0, 0xB03), "thread instructions");
  EXPECT_EQ(backend.counterName(1, 0xB03), nullptr);
  backend.close(backend.device);
}

TEST(Backend, RefusesBadSettings) {
  isa::Backend backend{};
  EXPECT_EQ(openWith("VORTEX_SIMX_THREADS", "0", backend),
            "VORTEX_SIMX_THREADS is '0', but must be a number from 1 to 1024");
  EXPECT_EQ(openWith("VORTEX_SIMX_CORES", "2x", backend),
            "VORTEX_SIMX_CORES is '2x', but must be a number from 1 to 128");
  EXPECT_TRUE(openWith("VORTEX_SIMX_ENGINE", "fast", backend)
                  .starts_with("VORTEX_SIMX_ENGINE is 'fast', but must be one that this host can "
                               "run: portable"));
  EXPECT_EQ(openWith("VORTEX_SIMX_TRACE", "/no/such/folder", backend),
            "cannot write the trace to '/no/such/folder': No such file or directory");
  EXPECT_NE(vx_backend_open(isa::kBackendVersion + 1, &backend), nullptr);
}

TEST(Backend, TracesEachInstruction) {
  const std::string path = testing::TempDir() + "simx-trace-" + std::to_string(getpid());
  isa::Backend backend{};
  ASSERT_EQ(openWith("VORTEX_SIMX_TRACE", path, backend), "");
  runEmptyKernel(backend, 1);
  backend.close(backend.device);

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
