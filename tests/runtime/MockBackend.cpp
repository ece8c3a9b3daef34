#include "tests/runtime/MockBackend.h"

using namespace vx;

test::MockKernel &test::mockKernel() {
  static MockKernel kernel;
  return kernel;
}

const char *vx_backend_open(uint32_t, isa::Backend *backend) {
  backend->shape = {.cores = test::kMockCores};
  backend->run = [](void *, const isa::Launch *launch, isa::LaunchResult *result) {
    if (test::mockKernel())
      test::mockKernel()(*launch, *result);
  };
  // Of the first four counters, each has 100 times its number plus its core's.
  backend->readCounter = [](void *, uint32_t, uint32_t csr, uint32_t core, uint64_t *value) {
    *value = 100 * (csr - 0xB00) + core;
    return csr < 0xB04;
  };
  backend->counterName = [](uint32_t, uint32_t csr) { return csr == 0xB03 ? "third" : nullptr; };
  backend->close = [](void *) {};
  return nullptr;
}
