// What a kernel can ask about its device, and about the kernels of its image.

#include "isa/image/KernelLimits.h"
#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

/// Every Vortex thread has this many integer registers, whatever it runs.
constexpr int kRegisters = 32;

/// Stores what `answer` makes of the device's facts.
template <class T, class Answer> VX_INLINE cudaError_t report(T *destination, Answer answer) {
  const isa::LaunchList *list = __vx_launch_list();
  if (!list || !destination)
    return fail(cudaErrorInvalidValue);
  *destination = answer(list->device);
  return cudaSuccess;
}

} // namespace

extern "C" {

cudaError_t __vx_cudaRuntimeGetVersion(int *runtimeVersion) {
  return report(runtimeVersion, [](const isa::DeviceFacts &) { return CUDART_VERSION; });
}

cudaError_t __vx_cudaGetDevice(int *device) {
  return report(device, [](const isa::DeviceFacts &facts) { return facts.index; });
}

cudaError_t __vx_cudaGetDeviceCount(int *count) {
  return report(count, [](const isa::DeviceFacts &facts) { return facts.deviceCount; });
}

cudaError_t __vx_cudaDeviceGetAttribute(int *value, unsigned attr, unsigned device) {
  const isa::LaunchList *list = __vx_launch_list();
  if (!list || device >= list->device.deviceCount)
    return fail(cudaErrorInvalidDevice);
  if (attr == isa::kCacheConfigAttribute || attr >= list->device.attributeCount)
    return fail(cudaErrorInvalidValue);
  return report(value, [=](const isa::DeviceFacts &facts) { return facts.attributes[attr]; });
}

cudaError_t __vx_cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return report(config, [](const isa::DeviceFacts &facts) {
    return static_cast<cudaFuncCache>(facts.attributes[isa::kCacheConfigAttribute]);
  });
}

cudaError_t __vx_cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return report(config, [](const isa::DeviceFacts &) { return cudaSharedMemBankSizeFourByte; });
}

// As on a GPU, a bad limit does not become the last error.
cudaError_t __vx_cudaDeviceGetLimit(size_t *value, unsigned limit) {
  if (limit == cudaLimitStackSize)
    return report(value, [](const isa::DeviceFacts &facts) { return facts.stackLimit; });
  if (limit == cudaLimitMallocHeapSize)
    return report(value, [](const isa::DeviceFacts &facts) { return facts.heapLimit; });
  if (limit == cudaLimitDevRuntimePendingLaunchCount)
    return report(value, [](const isa::DeviceFacts &facts) { return facts.pendingLimit; });
  return limit <= cudaLimitPersistingL2CacheSize ? cudaErrorUnsupportedLimit
                                                 : cudaErrorInvalidValue;
}

cudaError_t __vx_cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func) {
  const isa::KernelFacts *kernel = findKernel(func);
  if (!kernel)
    return fail(cudaErrorInvalidDeviceFunction);
  return report(attributes, [&](const isa::DeviceFacts &facts) {
    cudaFuncAttributes answer{};
    answer.sharedSizeBytes = kernel->declaredSharedBytes;
    answer.constSizeBytes = kernel->constantBytes;
    answer.localSizeBytes = kernel->stackBytes;
    answer.maxThreadsPerBlock = static_cast<int>(kernel->maxBlockThreads);
    answer.numRegs = kRegisters;
    answer.binaryVersion = facts.attributes[cudaDevAttrComputeCapabilityMajor] * 10 +
                           facts.attributes[cudaDevAttrComputeCapabilityMinor];
    answer.ptxVersion = kernel->architecture != 0 ? kernel->architecture : answer.binaryVersion;
    answer.maxDynamicSharedSizeBytes = static_cast<int>(kernel->maxDynamicSharedBytes);
    answer.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return answer;
  });
}

cudaError_t __vx_cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                               int blockSize, size_t dynamicBytes) {
  const isa::KernelFacts *kernel = findKernel(func);
  if (!kernel || blockSize <= 0)
    return fail(kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
  return report(numBlocks, [&](const isa::DeviceFacts &facts) -> uint64_t {
    const uint64_t threads = blockSize;
    if (threads > kernel->maxBlockThreads || dynamicBytes > kernel->maxDynamicSharedBytes)
      return 0;
    const uint64_t bytes = alignUp(kernel->staticSharedBytes + dynamicBytes, isa::kSharedUnitBytes);
    return min(
        facts.attributes[cudaDevAttrMaxThreadsPerMultiProcessor] / alignUp(threads, kWarpLanes),
        facts.attributes[cudaDevAttrMaxSharedMemoryPerMultiprocessor] / max<uint64_t>(bytes, 1));
  });
}

// As on a GPU, any flags pass.
cudaError_t __vx_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *numBlocks, const void *func, int blockSize, size_t dynamicBytes, unsigned) {
  return __vx_cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                            dynamicBytes);
}
}
