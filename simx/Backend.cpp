// libsimx.so's one entry point.
#include "simx/device/Simulator.h"

const char *vx_backend_open(uint32_t version, vx::isa::Backend **backend) {
  using namespace vx::simx;
  return vx::isa::offer(version, backend, [] { return new Simulator(Options::fromEnvironment()); });
}
