// Each thread's last error. Threads have no storage of their own that outlasts a call, so it lies
// in a table of the launch, which costs nothing until a call fails.

#include "runtime/common/ErrorTexts.h"
#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

/// In a vast grid, a thread inherits the slot of one that is long gone. `round` tells them apart.
struct Slot {
  uint16_t error;
  uint16_t round;
};

uint64_t threadNumber() {
  uint64_t number = __vx_csr(Csr::BlockIdZ);
  number = number * __vx_csr(Csr::GridDimY) + __vx_csr(Csr::BlockIdY);
  number = number * __vx_csr(Csr::GridDimX) + __vx_csr(Csr::BlockIdX);
  number = number * __vx_csr(Csr::BlockDimZ) + __vx_csr(Csr::ThreadIdZ);
  number = number * __vx_csr(Csr::BlockDimY) + __vx_csr(Csr::ThreadIdY);
  return number * __vx_csr(Csr::BlockDimX) + __vx_csr(Csr::ThreadIdX);
}

[[gnu::noinline]] cudaError_t readLastError(bool clears) {
  const isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return cudaErrorNotSupported;
  const uint64_t thread = threadNumber();
  Slot &slot = reinterpret_cast<Slot *>(list->errors)[thread % isa::kErrorSlots];
  const auto error = static_cast<cudaError_t>(slot.error);
  if (error == cudaSuccess || slot.round != static_cast<uint16_t>(thread / isa::kErrorSlots))
    return cudaSuccess;
  if (clears)
    slot = {};
  return error;
}

} // namespace

[[gnu::noinline]] cudaError_t vx::device::fail(cudaError_t error) {
  isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return cudaErrorNotSupported;
  const uint64_t thread = threadNumber();
  const uint64_t index = thread % isa::kErrorSlots;
  __atomic_fetch_max(&list->errorsEnd, index + 1, __ATOMIC_RELAXED);
  reinterpret_cast<Slot *>(list->errors)[index] = {
      static_cast<uint16_t>(error), static_cast<uint16_t>(thread / isa::kErrorSlots)};
  return error;
}

extern "C" {

cudaError_t __vx_cudaGetLastError() { return readLastError(true); }
cudaError_t __vx_cudaPeekAtLastError() { return readLastError(false); }

const char *__vx_cudaGetErrorName(int error) { return cuda::textOf(error).name; }
const char *__vx_cudaGetErrorString(int error) { return cuda::textOf(error).message; }
}
