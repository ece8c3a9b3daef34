// NVML's questions about a device, answered from CUDA's own.

#include "runtime/cuda/Runtime.h"

#include <nvml.h>

#include <cstdio>
#include <cstring>
#include <ranges>

using namespace vx::cuda;

/// A handle points into an array of these, and its place there is the device's number.
struct nvmlDevice_st {};

namespace {

constexpr int kKhzPerMhz = 1000;
constexpr size_t kMostDevices = 64;

nvmlDevice_st handles[kMostDevices];
std::atomic<int> users = 0;

/// Runs the body with its device's number, if the library is started and the handle is one.
template <class Body> nvmlReturn_t ask(nvmlDevice_t device, bool hasOutputs, Body body) {
  if (users == 0)
    return NVML_ERROR_UNINITIALIZED;
  for (int number = 0; hasOutputs && number < deviceCount(); ++number)
    if (device == &handles[number])
      return body(number);
  return NVML_ERROR_INVALID_ARGUMENT;
}

template <class Body> nvmlReturn_t describe(nvmlDevice_t device, bool hasOutputs, Body body) {
  return ask(device, hasOutputs, [&](int number) {
    cudaDeviceProp properties;
    const bool isKnown = cudaGetDeviceProperties(&properties, number) == cudaSuccess;
    return isKnown ? body(properties) : NVML_ERROR_GPU_IS_LOST;
  });
}

template <class T, class Value> nvmlReturn_t answer(T *output, Value value) {
  if (users == 0)
    return NVML_ERROR_UNINITIALIZED;
  if (!output)
    return NVML_ERROR_INVALID_ARGUMENT;
  *output = static_cast<T>(value);
  return NVML_SUCCESS;
}

nvmlReturn_t answerText(char *output, unsigned length, const char *text) {
  if (std::strlen(text) >= length)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  std::snprintf(output, length, "%s", text);
  return NVML_SUCCESS;
}

nvmlReturn_t lackSensor(nvmlDevice_t device, const void *output) {
  return ask(device, output, [](int) { return NVML_ERROR_NOT_SUPPORTED; });
}

} // namespace

nvmlReturn_t nvmlInit_v2() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  ++users;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlInitWithFlags(unsigned) { return nvmlInit_v2(); }

nvmlReturn_t nvmlShutdown() {
  int before = users;
  while (before > 0 && !users.compare_exchange_weak(before, before - 1)) {
  }
  return before > 0 ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

const char *nvmlErrorString(nvmlReturn_t result) {
  static constexpr std::pair<nvmlReturn_t, const char *> kTexts[] = {
      {NVML_SUCCESS, "Success"},
      {NVML_ERROR_UNINITIALIZED, "Uninitialized"},
      {NVML_ERROR_INVALID_ARGUMENT, "Invalid Argument"},
      {NVML_ERROR_NOT_SUPPORTED, "Not Supported"},
      {NVML_ERROR_NOT_FOUND, "Not Found"},
      {NVML_ERROR_INSUFFICIENT_SIZE, "Insufficient Size"},
      {NVML_ERROR_DRIVER_NOT_LOADED, "Driver Not Loaded"},
      {NVML_ERROR_GPU_IS_LOST, "GPU is lost"}};
  for (const auto &[known, text] : kTexts)
    if (numberOf(result) == known)
      return text;
  return "Unknown Error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length) {
  return ask(handles, version, [&](int) { return answerText(version, length, VXCC_VERSION); });
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version) {
  return answer(version, CUDART_VERSION);
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
  return answer(count, users > 0 ? deviceCount() : 0);
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
  return ask(index < kMostDevices ? &handles[index] : nullptr, device,
             [&](int number) { return answer(device, &handles[number]); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *pciBusId, nvmlDevice_t *device) {
  return ask(handles, pciBusId && device, [&](int) {
    // A miss is no error of the program's use of CUDA.
    const cudaError_t pending = cudaPeekAtLastError();
    int number = 0;
    const bool isFound = cudaDeviceGetByPCIBusId(&number, pciBusId) == cudaSuccess;
    currentThread()->lastError = pending;
    return isFound ? answer(device, &handles[number]) : NVML_ERROR_NOT_FOUND;
  });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
  return ask(device, index, [&](int number) { return answer(index, number); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
  return describe(device, name,
                  [&](const cudaDeviceProp &own) { return answerText(name, length, own.name); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length) {
  return describe(device, uuid, [&](const cudaDeviceProp &own) {
    std::string text = "GPU";
    for (const int index : std::views::iota(0, 16)) {
      char digits[4];
      const bool startsGroup = index == 0 || (index >= 4 && index <= 10 && index % 2 == 0);
      std::snprintf(digits, sizeof digits, "%s%02hhx", startsGroup ? "-" : "",
                    own.uuid.bytes[index]);
      text += digits;
    }
    return answerText(uuid, length, text.c_str());
  });
}

nvmlReturn_t nvmlDeviceGetBrand(nvmlDevice_t device, nvmlBrandType_t *brand) {
  return ask(device, brand, [&](int) { return answer(brand, NVML_BRAND_UNKNOWN); });
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
  return describe(device, pci, [&](const cudaDeviceProp &own) {
    *pci = {};
    pci->domain = own.pciDomainID;
    pci->bus = own.pciBusID;
    pci->device = own.pciDeviceID;
    std::snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, "%04X:%02X:%02X.0", pci->domain,
                  pci->bus, pci->device);
    std::snprintf(pci->busId, sizeof pci->busId, "0000%s", pci->busIdLegacy);
    return NVML_SUCCESS;
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  return describe(device, major && minor, [&](const cudaDeviceProp &own) {
    *major = own.major;
    return answer(minor, own.minor);
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  return ask(device, memory, [&](int number) {
    uint64_t free = 0, used = 0;
    const cudaError_t result = api([&](Call &call) {
      check(vx_device_memory_info(call.contextOn(number).device, &free, &used));
    });
    return result == cudaSuccess ? answer(memory, nvmlMemory_t{free + used, free, used})
                                 : NVML_ERROR_GPU_IS_LOST;
  });
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz) {
  return describe(device, mhz, [&](const cudaDeviceProp &own) {
    if (numberOf(type) > NVML_CLOCK_MEM)
      return NVML_ERROR_NOT_SUPPORTED;
    return answer(mhz, (type == NVML_CLOCK_MEM ? own.memoryClockRate : own.clockRate) / kKhzPerMhz);
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz) {
  return nvmlDeviceGetClockInfo(device, type, mhz);
}

// Nothing holds the clock back.
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
                                                       unsigned long long *reasons) {
  return ask(device, reasons, [&](int) { return answer(reasons, nvmlClocksThrottleReasonNone); });
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
  return lackSensor(device, milliwatts);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *milliwatts) {
  return lackSensor(device, milliwatts);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *energy) {
  return lackSensor(device, energy);
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned *percent) {
  return lackSensor(device, percent);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t,
                                      unsigned *degrees) {
  return lackSensor(device, degrees);
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t,
                                               unsigned *degrees) {
  return lackSensor(device, degrees);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization) {
  return lackSensor(device, utilization);
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t, unsigned long long,
                                  nvmlValueType_t *, unsigned *count, nvmlSample_t *) {
  return lackSensor(device, count);
}
