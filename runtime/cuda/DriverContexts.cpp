// The driver API's contexts.

#include "runtime/cuda/Driver.h"

#include <cuda_profiler_api.h>

using namespace vx::cuda;

namespace {

/// `body` takes the call and the device's primary context.
template <class Body> CUresult withPrimary(CUdevice device, Body body) {
  return managementCall([&](BareCall &call) { body(call, call.contexts.primary(device)); });
}

const CUctx_st &givenOrCurrent(const BareCall &call, CUcontext context) {
  return context ? call.contexts.find(context) : call.current();
}

} // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return withPrimary(device, [&](BareCall &call, CUctx_st &primary) {
    required(context) = &primary;
    call.contexts.activate(primary);
    ++primary.retentions;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return withPrimary(device, [](BareCall &call, CUctx_st &primary) {
    if (primary.retentions > 0)
      --primary.retentions;
    else
      require(std::exchange(primary.isUsedByRuntime, false), cudaErrorDeviceUninitialized);
    if (primary.retentions == 0 && !primary.isUsedByRuntime)
      call.close(primary);
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return withPrimary(device, [](BareCall &call, CUctx_st &primary) {
    call.close(primary);
    primary.flags = 0;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  return withPrimary(device, [&](BareCall &, const CUctx_st &primary) {
    required(flags) = primary.flags;
    required(active) = primary.context != nullptr;
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return withPrimary(device, [&](BareCall &, CUctx_st &primary) {
    requireOnly(flags, CU_CTX_FLAGS_MASK);
    primary.flags = flags;
  });
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params, unsigned flags,
                        CUdevice device) {
  return managementCall([&](BareCall &call) {
    call.contexts.device(device);
    require(!params || params->numExecAffinityParams <= 0, cudaErrorUnsupportedExecAffinity);
    require(!params || !params->cigParams, cudaErrorNotSupported);
    require(context != nullptr);
    requireOnly(flags, CU_CTX_FLAGS_MASK);
    CUctx_st &made = call.contexts.create(device, flags);
    call.contexts.activate(made);
    call.thread.contextStack.push_back(made.shared_from_this());
    *context = &made;
  });
}

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                        unsigned flags, CUdevice device) {
  CUctxCreateParams params{affinities, count, nullptr};
  return cuCtxCreate_v4(context, &params, flags, device);
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxDestroy(CUcontext context) {
  return managementCall([&](BareCall &call) {
    require(context != nullptr);
    CUctx_st &known = call.contexts.find(context);
    require(&known != &call.contexts.primary(known.ordinal), cudaErrorDeviceUninitialized);
    call.close(known);
    auto &stack = call.thread.contextStack;
    if (!stack.empty() && stack.back().get() == context)
      stack.pop_back();
  });
}

CUresult cuCtxAttach(CUcontext *context, unsigned flags) {
  return driverCall([&](Call &call) {
    require(flags == 0);
    required(context) = &call.current();
    ++call.current().attachments;
  });
}

// The last user destroys it.
CUresult cuCtxDetach(CUcontext context) {
  bool isLast = false;
  const CUresult result = managementCall([&](BareCall &call) {
    require(context == &call.current(), cudaErrorDeviceUninitialized);
    unsigned &attachments = call.current().attachments;
    isLast = attachments == 0;
    attachments -= isLast ? 0 : 1;
  });
  return isLast ? cuCtxDestroy(context) : result;
}

CUresult cuProfilerStart() { return forward(cudaProfilerStart); }
CUresult cuProfilerStop() { return forward(cudaProfilerStop); }

CUresult cuCtxPushCurrent(CUcontext context) {
  return managementCall([&](BareCall &call) {
    require(context != nullptr);
    call.thread.contextStack.push_back(call.contexts.find(context).shared_from_this());
  });
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  return managementCall([&](BareCall &call) {
    reportIfAsked(context, &call.current());
    call.thread.contextStack.pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return managementCall([&](BareCall &call) {
    if (context)
      call.makeCurrent(call.contexts.find(context));
    else if (!call.thread.contextStack.empty())
      call.thread.contextStack.pop_back();
  });
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  return managementCall([&](BareCall &call) {
    required(context) = call.thread.contextStack.empty() ? nullptr : &call.current();
  });
}

CUresult cuCtxGetDevice(CUdevice *device) { return forward(cudaGetDevice, device); }

CUresult cuCtxGetFlags(unsigned *flags) {
  return driverCall([&](Call &call) { required(flags) = call.current().flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driverCall([&](Call &call) {
    requireOnly(flags, CU_CTX_FLAGS_MASK);
    call.current().flags = flags;
  });
}

CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward(cudaDeviceSetLimit, limit, value);
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  return forward(cudaDeviceGetLimit, value, limit);
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return forward(cudaDeviceSetCacheConfig, config);
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
  return driverCall([&](Call &call) {
    required(config) = convertEnum<CUfunc_cache>(call.context.hints.cacheConfig);
  });
}

CUresult cuCtxGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
  return forward(cudaDeviceGetStreamPriorityRange, leastPriority, greatestPriority);
}

CUresult cuCtxResetPersistingL2Cache() { return forward(cudaCtxResetPersistingL2Cache); }

CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config) {
  return forward(cudaDeviceGetSharedMemConfig, config);
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return forward(cudaDeviceSetSharedMemConfig, config);
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  // That of the release in which contexts last changed.
  constexpr unsigned kVersion = 3020;
  return managementCall([&](BareCall &call) {
    givenOrCurrent(call, context);
    required(version) = kVersion;
  });
}

// The ids of streams are unique in the process, and every context begins with one.
CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  return managementCall([&](BareCall &call) {
    const CUctx_st &known = givenOrCurrent(call, context);
    require(known.context != nullptr, cudaErrorContextIsDestroyed);
    required(id) = known.context->streams.legacy().id;
  });
}
