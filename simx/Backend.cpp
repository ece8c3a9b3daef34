// libsimx.so's one entry point, which offers a Device through the interface of
// isa/backend/Backend.h.
#include "isa/backend/BackendVersions.h"
#include "simx/device/Simulator.h"

#include <stdexcept>

namespace vx::simx {
namespace {

struct Counter {
  uint32_t csr;
  const char *name;
  uint64_t Counters::*member;
};

/// All are of class 0. simx does not model time, and counts a cycle for each warp instruction.
constexpr Counter kCounters[] = {
    {static_cast<uint32_t>(isa::Csr::Mcycle), "cycles", &Counters::warpInstructions},
    {static_cast<uint32_t>(isa::Csr::Minstret), "warp instructions", &Counters::warpInstructions},
    {static_cast<uint32_t>(isa::Csr::Minstret) + 1, "thread instructions",
     &Counters::threadInstructions},
};

const Counter *findCounter(uint32_t counterClass, uint32_t csr) {
  for (const Counter &counter : kCounters)
    if (counterClass == 0 && counter.csr == csr)
      return &counter;
  return nullptr;
}

void run(void *device, const isa::Launch *launch, isa::LaunchResult *result) {
  result->fault = static_cast<Simulator *>(device)->run(*launch);
  result->cycles = 0;
}

bool readCounter(void *handle, uint32_t counterClass, uint32_t csr, uint32_t core,
                 uint64_t *value) {
  const auto &device = *static_cast<Simulator *>(handle);
  const Counter *counter = findCounter(counterClass, csr);
  if (counter == nullptr || core >= device.shape().cores)
    return false;
  *value = device.counters(core).*counter->member;
  return true;
}

const char *counterName(uint32_t counterClass, uint32_t csr) {
  const Counter *counter = findCounter(counterClass, csr);
  return counter != nullptr ? counter->name : nullptr;
}

void close(void *device) { delete static_cast<Simulator *>(device); }

} // namespace
} // namespace vx::simx

const char *vx_backend_open(uint32_t version, vx::isa::Backend *backend) {
  using namespace vx::simx;
  if (const char *reason = vx::isa::refuseVersion(version))
    return reason;
  try {
    auto *device = new Simulator(Options::fromEnvironment());
    *backend = {device,      device->shape(), vx::isa::runForVersion<run>(version),
                readCounter, counterName,     vx::simx::close};
    return nullptr;
  } catch (const std::exception &error) {
    static thread_local std::string message;
    message = error.what();
    return message.c_str();
  }
}
