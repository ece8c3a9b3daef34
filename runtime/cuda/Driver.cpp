// The driver API's errors, device and contexts.

#include "runtime/cuda/Driver.h"

#include <cstdio>

using namespace vx::cuda;

namespace {

constexpr std::pair<int, const char *> kErrorNames[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS"},
#define VX_ERROR(number, name, driverName, message) {number, "CUDA_ERROR_" #driverName},
#define VX_RUNTIME_ERROR(number, name, message)
#include <vxcc/errors.def>
};

const char *nameOf(int error) {
  const auto *found = std::ranges::find(kErrorNames, error, &std::pair<int, const char *>::first);
  return found == std::end(kErrorNames) ? nullptr : found->second;
}

CUresult reportText(const char **destination, const char *text) {
  reportIfAsked(destination, text);
  return destination && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// For calls that work without a current context, and after a fault. `body` takes a Call.
template <class Body> CUresult managementCall(Body body, Needs needs = Needs::Initialization) {
  return driverApi([&] { return api(body, AfterFault::Proceed); }, needs);
}

template <class Body> CUresult deviceCall(CUdevice device, Body body) {
  return managementCall([&](Call &call) {
    requireDevice(device);
    body(call);
  });
}

CUcontext create(Call &call, unsigned flags) {
  requireOnly(flags, CU_CTX_FLAGS_MASK);
  return call.runtime.driverContexts.add({.flags = flags, .references = 1});
}

/// The contexts share their resources, so those go only when no context is left in use.
void dropReference(Call &call, CUcontext context) {
  Runtime &runtime = call.runtime;
  require(runtime.driverContexts[context].references > 0, cudaErrorDeviceUninitialized);
  --context->references;
  if (context != runtime.primaryContext) {
    std::erase(call.thread.driverContexts, context);
    runtime.driverContexts.remove(context);
  }
  if (runtime.driverContexts.size() == 1 && runtime.primaryContext->references == 0)
    call.resetDevice();
}

} // namespace

CUresult vx::cuda::runDriverCall(cudaError_t (*invoke)(void *body), void *body, Needs needs) {
  ThreadState *thread = currentThread();
  if (!thread || (needs != Needs::Nothing && !theRuntime()->hasOpenedDevice))
    return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == Needs::Context && thread->driverContexts.empty())
    return CUDA_ERROR_INVALID_CONTEXT;

  const cudaError_t lastError = thread->lastError;
  const bool wasInDriverCall = std::exchange(thread->isInDriverCall, true);
  cudaError_t result = cudaSuccess;
  try {
    result = invoke(body);
  } catch (const Error &error) {
    result = error.code;
  }
  thread->isInDriverCall = wasInDriverCall;
  thread->lastError = lastError;
  // The errors that only the runtime API has are all kinds of bad argument.
  return nameOf(result) ? static_cast<CUresult>(result) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  return reportText(name, nameOf(numberOf(error)));
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  const bool isKnown = nameOf(numberOf(error));
  return reportText(text, isKnown ? cudaGetErrorString(convertEnum<cudaError_t>(error)) : nullptr);
}

CUresult cuInit(unsigned flags) {
  return flags == 0 ? managementCall([](Call &) {}, Needs::Nothing) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
  return driverApi([&] { return cudaDriverGetVersion(version); }, Needs::Nothing);
}

CUresult cuDeviceGetCount(int *count) {
  return managementCall([&](Call &) { required(count) = 1; });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return deviceCall(ordinal, [&](Call &) { required(device) = ordinal; });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return deviceCall(device, [&](Call &call) {
    require(name && length > 0);
    std::snprintf(name, length, "%s", call.context.properties.name);
  });
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  return deviceCall(device, [&](Call &call) { required(uuid) = call.context.properties.uuid; });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return deviceCall(device,
                    [&](Call &call) { required(bytes) = call.context.properties.totalGlobalMem; });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  constexpr std::pair<int, int> kDriverOnly[] = {
      {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0}};
  for (const auto &[known, answer] : kDriverOnly)
    if (numberOf(attribute) == known)
      return deviceCall(device, [&](Call &) { required(value) = answer; });
  return driverApi(
      [&] { return cudaDeviceGetAttribute(value, convertEnum<cudaDeviceAttr>(attribute), device); },
      Needs::Initialization);
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  return deviceCall(device, [&](Call &call) {
    required(major) = call.context.properties.major;
    required(minor) = call.context.properties.minor;
  });
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice device, CUdevice peer) {
  return driverApi([&] { return cudaDeviceCanAccessPeer(canAccessPeer, device, peer); },
                   Needs::Initialization);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return deviceCall(device, [&](Call &call) {
    required(context) = call.runtime.primaryContext;
    ++call.runtime.primaryContext->references;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return deviceCall(device, [](Call &call) { dropReference(call, call.runtime.primaryContext); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return deviceCall(device, [](Call &call) { call.resetDevice(); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  return deviceCall(device, [&](Call &call) {
    required(flags) = call.runtime.primaryContext->flags;
    required(active) = call.runtime.primaryContext->references > 0;
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return deviceCall(device, [&](Call &call) {
    requireOnly(flags, CU_CTX_FLAGS_MASK);
    call.runtime.primaryContext->flags = flags;
  });
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  return deviceCall(device, [&](Call &call) {
    require(context != nullptr);
    *context = call.thread.driverContexts.emplace_back(create(call, flags));
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return managementCall([&](Call &call) {
    require(context != call.runtime.primaryContext, cudaErrorDeviceUninitialized);
    dropReference(call, context);
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return managementCall([&](Call &call) {
    call.thread.driverContexts.push_back(&call.runtime.driverContexts[context]);
  });
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  return managementCall(
      [&](Call &call) {
        reportIfAsked(context, call.thread.driverContexts.back());
        call.thread.driverContexts.pop_back();
      },
      Needs::Context);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return managementCall([&](Call &call) {
    require(!context || call.runtime.driverContexts.contains(context),
            cudaErrorDeviceUninitialized);
    std::vector<CUcontext> &stack = call.thread.driverContexts;
    if (!stack.empty())
      stack.pop_back();
    if (context)
      stack.push_back(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  return managementCall([&](Call &call) {
    const std::vector<CUcontext> &stack = call.thread.driverContexts;
    required(context) = stack.empty() ? nullptr : stack.back();
  });
}

CUresult cuCtxGetDevice(CUdevice *device) { return forward(cudaGetDevice, device); }

CUresult cuCtxGetFlags(unsigned *flags) {
  return driverCall([&](Call &call) {
    required(flags) = call.runtime.driverContexts[call.thread.driverContexts.back()].flags;
  });
}

CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward(cudaDeviceSetLimit, convertEnum<cudaLimit>(limit), value);
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  return forward(cudaDeviceGetLimit, value, convertEnum<cudaLimit>(limit));
}

CUresult cuCtxGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
  return forward(cudaDeviceGetStreamPriorityRange, leastPriority, greatestPriority);
}
