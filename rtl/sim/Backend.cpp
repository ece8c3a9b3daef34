// librtlsim.so: the Verilated GPU behind the interface of isa/backend/Backend.h.
#include "rtl/sim/Simulation.h"

#include <algorithm>

namespace vx::rtl {
namespace {

struct Counter {
  uint32_t counterClass;
  uint32_t csr;
  const char *name;
};

constexpr Counter kCounters[] = {
#define VX_COUNTER(name, counterClass, csr, text) {counterClass, csr, text},
#include "rtl/Counters.def"
};

const Counter *findCounter(uint32_t counterClass, uint32_t csr) {
  const auto *found = std::ranges::find_if(kCounters, [&](const Counter &counter) {
    return counter.csr == csr && counter.counterClass == counterClass;
  });
  return found != std::end(kCounters) ? found : nullptr;
}

class RtlBackend final : public isa::Backend {
public:
  isa::DeviceShape shape() const override { return Gpu::shape(); }
  void submit(const isa::Launch &launch) override { simulation.submit(launch); }
  void advance(std::vector<isa::LaunchEnd> &ended) override { simulation.advance(ended); }
  uint64_t cycles() const override { return simulation.cycles(); }

  std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) override {
    const Counter *counter = findCounter(counterClass, csr);
    if (counter == nullptr || core >= shape().cores)
      return std::nullopt;
    return simulation.counter(counter - kCounters, core);
  }

  const char *counterName(uint32_t counterClass, uint32_t csr) const override {
    const Counter *counter = findCounter(counterClass, csr);
    return counter != nullptr ? counter->name : nullptr;
  }

private:
  Simulation simulation{Options::fromEnvironment(Gpu::builtCaches()), std::size(kCounters)};
};

} // namespace
} // namespace vx::rtl

const char *vx_backend_open(uint32_t version, vx::isa::Backend **backend) {
  return vx::isa::offer(version, backend, [] { return new vx::rtl::RtlBackend; });
}
