#include "runtime/cuda/CompilerApi.h"

#include "runtime/cuda/Runtime.h"
#include "support/Messages.h"

#include <cstdlib>

using namespace vx::cuda;

namespace {

void registerSymbol(void **handle, const void *hostAddress, const char *name, bool isManaged) {
  Runtime *runtime = handle ? theRuntime() : nullptr;
  if (!runtime)
    return;
  auto *binary = reinterpret_cast<FatBinary *>(handle);
  const std::lock_guard lock(runtime->mutex);
  if (isManaged)
    binary->managed.push_back({hostAddress, name});
  runtime->contexts.registry.add(*binary, hostAddress, name);
}

/// Only the first use of an image's variables needs a context.
const Variable &managedVariable(BareCall &call, const void *shadow) {
  if (const Variable *known = call.contexts.registry.managed.find(shadow))
    return *known;
  CUctx_st &current = call.current();
  current.isUsedByRuntime = true;
  return call.contexts.activate(current)->programs.variable(shadow);
}

} // namespace

void **__cudaRegisterFatBinary(const FatBinaryWrapper *wrapper) {
  return theRuntime() ? reinterpret_cast<void **>(new FatBinary{wrapper->image}) : nullptr;
}

void __cudaRegister_this_object_of_vxcc_needs_its_libcudart_not_NVIDIAs() {}

// Nothing is loaded until it is used, and separately compiled objects register after this call.
void __cudaRegisterFatBinaryEnd(void **) {}

void __cudaUnregisterFatBinary(void **handle) {
  Runtime *runtime = handle ? theRuntime() : nullptr;
  if (!runtime)
    return;
  const std::unique_ptr<FatBinary> binary(reinterpret_cast<FatBinary *>(handle));
  const std::lock_guard lock(runtime->mutex);
  runtime->contexts.unregister(*binary);
}

int __cudaRegisterFunction(void **handle, const void *stub, const char *, const char *name, int,
                           void *, void *, void *, void *, int *) {
  registerSymbol(handle, stub, name, /*isManaged=*/false);
  return 0;
}

void __cudaRegisterVar(void **handle, const void *shadow, const char *, const char *name, int,
                       size_t, int, int isManaged) {
  registerSymbol(handle, shadow, name, isManaged != 0);
}

void __cudaRegisterTexture(void **handle, const void *reference, const char *, const char *name,
                           int, int, int) {
  registerSymbol(handle, reference, name, /*isManaged=*/false);
}

void __cudaRegisterSurface(void **handle, const void *reference, const char *, const char *name,
                           int, int) {
  registerSymbol(handle, reference, name, /*isManaged=*/false);
}

void *__vxManagedVariable(const void *shadow) {
  void *address = nullptr;
  const cudaError_t error =
      bareApi([&](BareCall &call) { address = managedVariable(call, shadow).address; });
  // The shadow has the variable's size, so the program can go on to its first CUDA call.
  if (error == cudaErrorNoDevice)
    return const_cast<void *>(shadow);
  if (error != cudaSuccess) {
    vx::reportError("cannot reach a __managed__ variable: %s", cudaGetErrorString(error));
    std::abort();
  }
  return address;
}

unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem,
                                     cudaStream_t stream) {
  ThreadState *thread = currentThread();
  if (!thread)
    return cudaErrorInitializationError;
  // The stub that launches the kernel is the same for both kinds of default stream.
  if (!stream && thread->defaultsToOwnStream)
    stream = cudaStreamPerThread;
  thread->configurations.push_back({gridDim, blockDim, sharedMem, stream});
  return cudaSuccess;
}

cudaError_t __cudaPopCallConfiguration(dim3 *gridDim, dim3 *blockDim, size_t *sharedMem,
                                       cudaStream_t *stream) {
  // Clang's stub launches whatever this returns, so without a configuration the grid is empty.
  CallConfiguration configuration{dim3(0), dim3(0), 0, nullptr};
  ThreadState *thread = currentThread();
  const bool isConfigured = thread && !thread->configurations.empty();
  if (isConfigured) {
    configuration = thread->configurations.back();
    thread->configurations.pop_back();
  }
  *gridDim = configuration.grid;
  *blockDim = configuration.block;
  *sharedMem = configuration.sharedBytes;
  *stream = configuration.stream;
  return isConfigured ? cudaSuccess : cudaErrorMissingConfiguration;
}
