// The driver API's errors and devices.

#include "runtime/cuda/Driver.h"

#include "runtime/cuda/ErrorLog.h"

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

/// `body` takes the device's properties.
template <class Body> CUresult describe(CUdevice device, Body body) {
  return managementCall([&](BareCall &call) { body(call.contexts.device(device).properties); });
}

} // namespace

CUresult vx::cuda::runDriverCall(cudaError_t (*invoke)(void *body), void *body, Needs needs) {
  ThreadState *thread = currentThread();
  if (!thread || (needs != Needs::Nothing && !theRuntime()->isInitialized))
    return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == Needs::Context && thread->contextStack.empty())
    return CUDA_ERROR_INVALID_CONTEXT;

  const cudaError_t lastError = thread->lastError;
  const bool wasInDriverCall = std::exchange(thread->isInDriverCall, true);
  cudaError_t result = cudaSuccess;
  try {
    result = invoke(body);
  } catch (const Error &error) {
    logError(error.code);
    result = error.code;
  }
  thread->isInDriverCall = wasInDriverCall;
  thread->lastError = lastError;
  // The errors that only the runtime API has are all kinds of bad argument.
  result = nameOf(result) ? result : cudaErrorInvalidValue;
  if (result != cudaSuccess && result != cudaErrorNotReady && !wasInDriverCall)
    noteFailedCall(result, nameOf(result), /*isLastError=*/false);
  return static_cast<CUresult>(result);
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  return reportText(name, nameOf(numberOf(error)));
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  const bool isKnown = nameOf(numberOf(error));
  return reportText(text, isKnown ? cudaGetErrorString(convertEnum<cudaError_t>(error)) : nullptr);
}

CUresult cuInit(unsigned flags) {
  return flags == 0 ? managementCall([](BareCall &) {}, Needs::Nothing) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
  return driverApi([&] { return cudaDriverGetVersion(version); }, Needs::Nothing);
}

CUresult cuDeviceGetCount(int *count) { return forwardWithoutContext(cudaGetDeviceCount, count); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return managementCall([&](BareCall &) {
    requireDevice(ordinal);
    required(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &properties) {
    require(name && length > 0);
    std::snprintf(name, length, "%s", properties.name);
  });
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  return describe(device,
                  [&](const cudaDeviceProp &properties) { required(uuid) = properties.uuid; });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &properties) {
    required(bytes) = properties.totalGlobalMem;
  });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return forwardWithoutContext(cudaDeviceGetAttribute, value, attribute, device);
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &properties) {
    required(major) = properties.major;
    required(minor) = properties.minor;
  });
}

CUresult cuDeviceGetPCIBusId(char *pciBusId, int length, CUdevice device) {
  return forwardWithoutContext(cudaDeviceGetPCIBusId, pciBusId, length, device);
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *pciBusId) {
  return forwardWithoutContext(cudaDeviceGetByPCIBusId, device, pciBusId);
}

CUresult cuDeviceGetProperties(CUdevprop *properties, CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &known) {
    required(properties).maxThreadsPerBlock = known.maxThreadsPerBlock;
    std::ranges::copy(known.maxThreadsDim, properties->maxThreadsDim);
    std::ranges::copy(known.maxGridSize, properties->maxGridSize);
    properties->sharedMemPerBlock = static_cast<int>(known.sharedMemPerBlock);
    properties->totalConstantMemory = static_cast<int>(known.totalConstMem);
    properties->SIMDWidth = known.warpSize;
    properties->memPitch = static_cast<int>(known.memPitch);
    properties->regsPerBlock = known.regsPerBlock;
    properties->clockRate = known.clockRate;
    properties->textureAlign = static_cast<int>(known.textureAlignment);
  });
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *elements, CUarray_format format,
                                            unsigned channels, CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &properties) {
    channelFormat(format, channels);
    required(elements) = properties.maxTexture1DLinear;
  });
}

CUresult cuDeviceGetExecAffinitySupport(int *isSupported, CUexecAffinityType type,
                                        CUdevice device) {
  return describe(device, [&](const cudaDeviceProp &) {
    requireUpTo(type, CU_EXEC_AFFINITY_TYPE_SM_COUNT);
    required(isSupported) = 0;
  });
}
