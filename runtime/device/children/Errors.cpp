// Each thread's last error.

#include "runtime/common/ErrorTexts.h"
#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

cudaError_t readLastError(bool clears) {
  isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return cudaErrorNotSupported;
  const ThreadState state = readThreadState(*list);
  if (clears && state.error != cudaSuccess)
    writeThreadState(*list, {cudaSuccess, state.hasPlace});
  return static_cast<cudaError_t>(state.error);
}

} // namespace

[[gnu::noinline]] cudaError_t vx::device::fail(cudaError_t error) {
  isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return cudaErrorNotSupported;
  writeThreadState(*list, {static_cast<uint16_t>(error), readThreadState(*list).hasPlace});
  return error;
}

extern "C" {

cudaError_t __vx_cudaGetLastError() { return readLastError(true); }
cudaError_t __vx_cudaPeekAtLastError() { return readLastError(false); }

const char *__vx_cudaGetErrorName(int error) { return cuda::textOf(error).name; }
const char *__vx_cudaGetErrorString(int error) { return cuda::textOf(error).message; }
}
