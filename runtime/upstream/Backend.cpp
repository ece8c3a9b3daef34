// libupstream.so's entry points. VORTEX_DRIVER is "upstream:" and the path of a driver library.

#include "runtime/upstream/Device.h"

#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace vx::upstream {
namespace {

Device *theDevice = nullptr;

class Backend final : public isa::Backend {
public:
  explicit Backend(Device &device) : device(device) {}
  ~Backend() override { device.close(); }

  isa::DeviceShape shape() const override { return device.shape(); }
  void submit(const isa::Launch &launch) override { device.start(launch); }

  void advance(std::vector<isa::LaunchEnd> &ended) override {
    if (const std::optional<isa::LaunchEnd> end = device.takeEnd())
      ended.push_back(*end);
  }

  uint64_t cycles() const override { return device.cycles(); }

  std::optional<uint64_t> readCounter(uint32_t /*counterClass*/, uint32_t csr,
                                      uint32_t core) override {
    if (isa::Csr{csr} == isa::Csr::Mcycle)
      return device.countersOf(core).cycles;
    if (isa::Csr{csr} == isa::Csr::Minstret)
      return device.countersOf(core).instructions;
    return std::nullopt;
  }

  const char *counterName(uint32_t /*counterClass*/, uint32_t /*csr*/) const override {
    return nullptr;
  }

private:
  Device &device;
};

std::string libraryPath() {
  constexpr std::string_view kPrefix = "upstream:";
  // A set-user-ID program must not run a library of its caller's choice.
  const char *value = secure_getenv("VORTEX_DRIVER");
  const std::string_view setting = value ? value : "";
  if (!setting.starts_with(kPrefix) || setting == kPrefix)
    throw std::runtime_error("VORTEX_DRIVER must name one of upstream's driver libraries, as in "
                             "upstream:/path/to/libvortex-simx.so");
  return std::string(setting.substr(kPrefix.size()));
}

isa::Backend *open() {
  if (theDevice)
    throw std::runtime_error("a driver library has only one device, so VORTEX_DEVICES must be 1");
  theDevice = new Device(libraryPath());
  return new Backend(*theDevice);
}

} // namespace
} // namespace vx::upstream

const char *vx_backend_open(uint32_t version, vx::isa::Backend **backend) {
  return vx::isa::offer(version, backend, vx::upstream::open);
}

vx::DiscreteDevice *vx_backend_discrete() { return vx::upstream::theDevice; }
