// Choosing, configuring, synchronising and resetting devices.

#include "runtime/cuda/Runtime.h"
#include "support/Messages.h"

#include <cuda_profiler_api.h>

#include <bit>
#include <span>

using namespace vx::cuda;

namespace {

/// The versions can be read even where no device can be opened.
cudaError_t reportVersion(int *version) {
  if (!version)
    return bareApi([](BareCall &) { throw Error{cudaErrorInvalidValue}; });
  *version = CUDART_VERSION;
  return cudaSuccess;
}

void setDeviceFlags(CUctx_st &context, unsigned flags) {
  requireOnly(flags, cudaDeviceMask);
  require(std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  context.flags = flags;
}

CUctx_st &usePrimary(BareCall &call, int device) {
  CUctx_st &primary = call.contexts.primary(device);
  call.contexts.activate(primary);
  primary.isUsedByRuntime = true;
  return primary;
}

bool isDeviceLimit(cudaLimit limit) {
  return limit == cudaLimitStackSize || limit == cudaLimitMallocHeapSize ||
         limit == cudaLimitDevRuntimePendingLaunchCount;
}

vx_limit_e deviceLimit(cudaLimit limit) {
  if (limit == cudaLimitDevRuntimePendingLaunchCount)
    return VX_LIMIT_PENDING_LAUNCHES;
  return limit == cudaLimitStackSize ? VX_LIMIT_STACK_SIZE : VX_LIMIT_HEAP_SIZE;
}

size_t &hintedLimit(Context &context, cudaLimit limit) {
  requireUpTo(limit, cudaLimitPersistingL2CacheSize);
  const auto found = context.hints.limits.find(numberOf(limit));
  require(found != context.hints.limits.end(), cudaErrorUnsupportedLimit);
  return found->second;
}

} // namespace

cudaError_t cudaDriverGetVersion(int *driverVersion) { return reportVersion(driverVersion); }

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) { return reportVersion(runtimeVersion); }

cudaError_t cudaGetDeviceCount(int *count) {
  reportIfAsked(count, 0);
  return bareApi([&](BareCall &) { required(count) = deviceCount(); });
}

cudaError_t cudaGetDevice(int *device) {
  return bareApi([&](BareCall &call) { required(device) = call.current().ordinal; });
}

// The devices are all alike.
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop) {
  return bareApi([&](BareCall &) {
    require(prop != nullptr);
    required(device) = 0;
  });
}

// No device is ever busy, so the first of the list serves a thread that has not yet used one.
cudaError_t cudaSetValidDevices(int *devices, int count) {
  return bareApi([&](BareCall &call) {
    require(count >= 0 && count <= deviceCount() && (devices || count == 0));
    for (const int ordinal : std::span(devices, count))
      requireDevice(ordinal);
    CUctx_st &first = call.contexts.primary(count > 0 ? devices[0] : 0);
    if (!call.current().context)
      call.makeCurrent(first);
  });
}

cudaError_t cudaSetDevice(int device) {
  return bareApi([&](BareCall &call) { call.makeCurrent(usePrimary(call, device)); });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return bareApi([&](BareCall &call) {
    CUctx_st &primary = usePrimary(call, device);
    if (flags & cudaInitDeviceFlagsAreValid)
      setDeviceFlags(primary, deviceFlags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api([&](Call &call) { setDeviceFlags(call.current(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return api([&](Call &call) { required(flags) = call.current().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (limit == cudaLimitPrintfFifoSize) {
      int hasPrinted = 0;
      check(vx_device_has_printed(call.context.device, &hasPrinted));
      require(!hasPrinted || value == hintedLimit(call.context, limit));
    }
    if (!isDeviceLimit(limit)) {
      hintedLimit(call.context, limit) = value;
      return;
    }
    uint64_t current = 0;
    check(vx_device_get_limit(call.context.device, deviceLimit(limit), &current));
    // As in CUDA, only a new stack size waits. Launches that are already queued keep the old one.
    if (limit == cudaLimitStackSize && value != current)
      call.synchronizeDevice();
    check(vx_device_set_limit(call.context.device, deviceLimit(limit), value));
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return api([&](Call &call) {
    if (isDeviceLimit(limit))
      check(vx_device_get_limit(call.context.device, deviceLimit(limit), value));
    else
      required(value) = hintedLimit(call.context, limit);
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    requireUpTo(cacheConfig, cudaFuncCachePreferEqual);
    call.context.hints.cacheConfig = cacheConfig;
    shareAttributesWithKernels(call.context);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *cacheConfig) {
  return api([&](Call &call) { required(cacheConfig) = call.context.hints.cacheConfig; });
}

// From compute capability 5.0 on, the banks have a fixed size.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    requireUpTo(config, cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return api([&](Call &) { required(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
  return api([&](Call &) {
    reportIfAsked(leastPriority, kLeastPriority);
    reportIfAsked(greatestPriority, kGreatestPriority);
  });
}

// No cache line ever persists.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([](Call &) {});
}

cudaError_t cudaDeviceSynchronize() {
  return api([](Call &call) {
    call.context.captures.refuseDeviceWait();
    call.synchronizeDevice();
  });
}

cudaError_t cudaDeviceReset() {
  return bareApi([](BareCall &call) {
    CUctx_st &primary = call.contexts.primary(call.current().ordinal);
    call.close(primary);
    primary.flags = 0;
    call.thread.lastError = cudaSuccess;
  });
}

cudaError_t cudaProfilerStart() {
  return api([](Call &call) {
    call.refuseDuringCapture();
    vx::logLine("cudaProfilerStart");
  });
}

cudaError_t cudaProfilerStop() {
  return api([](Call &call) {
    call.refuseDuringCapture();
    vx::logLine("cudaProfilerStop");
  });
}

// Retired names

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache cacheConfig) {
  return cudaDeviceSetCacheConfig(cacheConfig);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *cacheConfig) {
  return cudaDeviceGetCacheConfig(cacheConfig);
}

// Every device has doubles, so there is nothing to convert.
cudaError_t cudaSetDoubleForDevice(double *) { return cudaSuccess; }
cudaError_t cudaSetDoubleForHost(double *) { return cudaSuccess; }
