// Nearly all functions return a status, and one stand-in serves them all: a C function may be given
// more arguments than it takes. The table lists those whose callers rely on more than a status.

#include "runtime/loader/StandIns.h"

#include "runtime/common/ErrorTexts.h"

#include <nvml.h>
#include <vortex2.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace vx::loader {
namespace {

constinit std::atomic<char *> problem = nullptr;
constinit std::atomic<bool> hasExplained = false;

/// No other result can arise here.
constexpr cuda::ErrorText kSuccess = cuda::textOf(cudaSuccess);
constexpr cuda::ErrorText kNoDevice = cuda::textOf(cudaErrorNoDevice);

void explain() {
  if (const char *text = problem; text && !hasExplained.exchange(true))
    std::fprintf(stderr, "vortex: error: %s\n", text);
}

/// The driver API has the same number for it.
cudaError_t failCudaCall() {
  explain();
  return cudaErrorNoDevice;
}

vx_result_t failVortexCall() {
  explain();
  return VX_ERR_DEVICE_LOST;
}

nvmlReturn_t failManagementCall() {
  explain();
  return NVML_ERROR_DRIVER_NOT_LOADED;
}

/// Constructors register every kernel. A run that launches none has nothing to be told.
void *ignoreRegistration() { return nullptr; }

/// The shadow has the variable's size, so the program can go on to its first CUDA call.
void *useShadow(void *shadow) {
  explain();
  return shadow;
}

cudaError_t countNoDevices(int *count) {
  if (count)
    *count = 0;
  return failCudaCall();
}

const char *errorName(int error) { return (error ? kNoDevice : kSuccess).name; }
const char *errorMessage(int error) { return (error ? kNoDevice : kSuccess).message; }
const char *driverErrorName(int error) { return error ? "CUDA_ERROR_NO_DEVICE" : "CUDA_SUCCESS"; }
const char *managementMessage(int result) { return result ? "Driver Not Loaded" : "Success"; }
const char *compilerMessage(int result) { return result ? "NVRTC_ERROR unknown" : "NVRTC_SUCCESS"; }
const char *resultName(int result) { return result ? "VX_ERR_DEVICE_LOST" : "VX_SUCCESS"; }

template <auto kTextOf> cudaError_t storeText(int error, const char **text) {
  if (!text)
    return cudaErrorInvalidValue;
  *text = kTextOf(error);
  return cudaSuccess;
}

cudaChannelFormatDesc describeChannels(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

template <class Function> void *erase(Function *function) {
  return reinterpret_cast<void *>(function);
}

} // namespace

void setProblem(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = nullptr;
  char *none = nullptr;
  if (vasprintf(&text, format, arguments) >= 0 && !problem.compare_exchange_strong(none, text))
    std::free(text);
  va_end(arguments);
}

void *standInFor(const char *name) {
  const std::pair<std::string_view, void *> byPrefix[] = {
      {"__cudaRegister", erase(ignoreRegistration)},
      {"__cudaUnregister", erase(ignoreRegistration)},
      {"__vxManagedVariable", erase(useShadow)},
      {"cudaCreateChannelDesc", erase(describeChannels)},
      {"cudaGetDeviceCount", erase(countNoDevices)},
      {"cudaGetErrorName", erase(errorName)},
      {"cudaGetErrorString", erase(errorMessage)},
      {"cuDeviceGetCount", erase(countNoDevices)},
      {"cuGetErrorName", erase(storeText<driverErrorName>)},
      {"cuGetErrorString", erase(storeText<errorMessage>)},
      {"nvmlErrorString", erase(managementMessage)},
      {"nvml", erase(failManagementCall)},
      {"nvrtcGetErrorString", erase(compilerMessage)},
      {"vx_result_string", erase(resultName)},
      {"vx_", erase(failVortexCall)}};
  for (const auto &[prefix, standIn] : byPrefix)
    if (std::string_view(name).starts_with(prefix))
      return standIn;
  return erase(failCudaCall);
}

} // namespace vx::loader
