#include "tests/runtime/MockBackend.h"

namespace vx::test {
namespace {

class MockBackend final : public isa::Backend {
public:
  isa::DeviceShape shape() const override { return {.cores = kMockCores}; }

  void submit(const isa::Launch &launch) override {
    running.push_back(&launch);
    mostMockLaunches() = std::max(mostMockLaunches().load(), running.size());
  }

  void advance(std::vector<isa::LaunchEnd> &ended) override {
    std::erase_if(running, [&](const isa::Launch *launch) {
      MockResult result;
      if (mockKernel())
        mockKernel()(*launch, result);
      if (result.goesOn && !*launch->stop)
        return false;
      if (result.goesOn)
        result.fault.kind = isa::FaultKind::Interrupted;
      totalCycles += result.cycles;
      ended.push_back({launch, result.fault, result.cycles});
      return true;
    });
  }

  uint64_t cycles() const override { return totalCycles; }

  /// Of the first four counters, each has 100 times its number plus its core's.
  std::optional<uint64_t> readCounter(uint32_t, uint32_t csr, uint32_t core) override {
    return csr < 0xB04 ? std::optional(100 * (csr - 0xB00) + core) : std::nullopt;
  }
  const char *counterName(uint32_t, uint32_t csr) const override {
    return csr == 0xB03 ? "third" : nullptr;
  }

private:
  std::vector<const isa::Launch *> running;
  uint64_t totalCycles = 0;
};

} // namespace

MockKernel &mockKernel() {
  static MockKernel kernel;
  return kernel;
}

std::atomic<size_t> &mostMockLaunches() {
  static std::atomic<size_t> most;
  return most;
}

} // namespace vx::test

const char *vx_backend_open(uint32_t version, vx::isa::Backend **backend) {
  return vx::isa::offer(version, backend, [] { return new vx::test::MockBackend; });
}
