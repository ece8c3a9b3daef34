// The names of the errors, and CUDA's counterparts of libvortex's results and faults.

#include "runtime/cuda/Error.h"

#include "runtime/common/ErrorTexts.h"
#include "runtime/common/ToolLoader.h"
#include "runtime/cuda/ErrorLog.h"
#include "runtime/cuda/Runtime.h"

using namespace vx::cuda;

namespace {

constexpr std::pair<vx_result_t, cudaError_t> kResults[] = {
    {VX_SUCCESS, cudaSuccess},
    {VX_ERR_INVALID_HANDLE, cudaErrorInvalidResourceHandle},
    {VX_ERR_INVALID_VALUE, cudaErrorInvalidValue},
    {VX_ERR_OUT_OF_HOST_MEMORY, cudaErrorMemoryAllocation},
    {VX_ERR_OUT_OF_DEVICE_MEMORY, cudaErrorMemoryAllocation},
    // Without a fault, an open device is lost only when the process exits.
    {VX_ERR_DEVICE_LOST, cudaErrorCudartUnloading},
    {VX_ERR_TIMEOUT, cudaErrorNotReady},
    // A callback waited for its own stream.
    {VX_ERR_NOT_SUPPORTED, cudaErrorNotPermitted}};

constexpr std::pair<vx_fault_e, cudaError_t> kFaults[] = {
    {VX_FAULT_NONE, cudaSuccess},
    {VX_FAULT_ILLEGAL_ADDRESS, cudaErrorIllegalAddress},
    {VX_FAULT_MISALIGNED_ADDRESS, cudaErrorMisalignedAddress},
    {VX_FAULT_ILLEGAL_INSTRUCTION, cudaErrorIllegalInstruction},
    {VX_FAULT_ILLEGAL_PC, cudaErrorInvalidPc},
    {VX_FAULT_STACK_OVERFLOW, cudaErrorIllegalAddress},
    {VX_FAULT_TRAP, cudaErrorLaunchFailure},
    {VX_FAULT_ASSERTION, cudaErrorAssert},
    {VX_FAULT_DIVERGENCE, cudaErrorIllegalInstruction},
    {VX_FAULT_DEADLOCK, cudaErrorLaunchFailure},
    {VX_FAULT_INTERRUPTED, cudaErrorLaunchTimeout}};

template <class Key, size_t kSize>
cudaError_t translate(const std::pair<Key, cudaError_t> (&table)[kSize], Key key) {
  for (const auto &[candidate, error] : table)
    if (candidate == key)
      return error;
  return cudaErrorUnknown;
}

cudaError_t noteRead(cudaError_t lastError) {
  if (vx::isa::Tool *tool = lastError != cudaSuccess ? vx::attachedTool().tool : nullptr)
    tool->lastErrorRead();
  return lastError;
}

} // namespace

void vx::cuda::noteFailedCall(cudaError_t error, const char *name, bool isLastError) {
  const bool isEcho =
      error == cudaErrorCudartUnloading ||
      std::ranges::any_of(kFaults, [&](const auto &row) { return row.second == error; });
  if (isa::Tool *tool = isEcho ? nullptr : attachedTool().tool)
    tool->callFailed(name, isLastError);
}

cudaError_t vx::cuda::errorFor(vx_result_t result) { return translate(kResults, result); }

cudaError_t vx::cuda::faultOf(vx_device_h device) {
  vx_fault_e fault = VX_FAULT_NONE;
  const vx_result_t result = vx_device_get_fault(device, &fault);
  return result == VX_SUCCESS ? translate(kFaults, fault) : errorFor(result);
}

const char *cudaGetErrorName(cudaError_t error) { return textOf(numberOf(error)).name; }

const char *cudaGetErrorString(cudaError_t error) { return textOf(numberOf(error)).message; }

cudaError_t cudaPeekAtLastError() {
  const ThreadState *thread = currentThread();
  return thread ? noteRead(thread->lastError) : cudaErrorInitializationError;
}

cudaError_t cudaGetLastError() {
  ThreadState *thread = currentThread();
  return thread ? noteRead(std::exchange(thread->lastError, cudaSuccess))
                : cudaErrorInitializationError;
}
