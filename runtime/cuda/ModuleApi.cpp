// The images that a program loads itself. A module belongs to one context. A library is registered
// as a translation unit's image is, so that every context loads it when it needs it.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Jit.h"

#include <ranges>
#include <set>

using namespace vx::cuda;

struct CUlib_st : FatBinary {
  std::string bytes;
  /// The address of a name is its key in the registry, and for a kernel the CUkernel too.
  std::set<std::string, std::less<>> kernels;
  std::set<std::string, std::less<>> variables;
};

namespace {

using Library = ::CUlib_st;

/// The runtime's lock guards these. They outlast every context.
HandleTable<Library> &libraries() {
  static auto *const all = new HandleTable<Library>;
  return *all;
}

std::vector<const char *> kernelNames(const Module &module) {
  std::vector<const char *> names;
  for (const char *name = nullptr;
       vx_module_get_kernel_name(module.handle.get(), names.size(), &name) == VX_SUCCESS;)
    names.push_back(name);
  return names;
}

cudaKernel_t kernelNamed(const std::string &name) {
  return reinterpret_cast<cudaKernel_t>(const_cast<std::string *>(&name));
}

cudaLibrary_t addLibrary(Call &call, std::string bytes) {
  const auto library = std::make_shared<Library>();
  library->bytes = std::move(bytes);
  library->image = library->bytes.data();
  // A module that goes at once shows that the image is whole, and names its kernels.
  Programs &programs = call.context.programs;
  const Module &trial = programs.loadImage(library->bytes);
  for (const char *name : kernelNames(trial))
    library->kernels.emplace(name);
  programs.unload(&trial);
  for (const std::string &name : library->kernels)
    call.contexts.registry.add(*library, &name, name.c_str());
  return libraries().add(library);
}

/// Gets the image before it takes the lock, and gives it to `load` under the lock.
template <class Get, class Load> cudaError_t loadCode(const void *result, Get get, Load load) {
  std::string image;
  std::optional<Error> failure;
  try {
    require(result != nullptr);
    image = get();
  } catch (const Error &error) {
    failure = error;
  }
  return api([&](Call &call) {
    if (failure)
      throw Error{*failure};
    load(call, image);
  });
}

template <class Get> CUresult loadModule(CUmodule *module, Get get) {
  return driverApi([&] {
    return loadCode(module, get, [&](Call &call, const std::string &image) {
      *module = &call.context.programs.loadImage(image);
    });
  });
}

template <class Get> cudaError_t loadLibrary(cudaLibrary_t *library, Get get) {
  return loadCode(library, get, [&](Call &call, const std::string &image) {
    *library = addLibrary(call, image);
  });
}

/// Gives its key in the registry.
const void *findVariable(Call &call, cudaLibrary_t handle, const char *name) {
  Library &library = libraries()[handle];
  Programs &programs = call.context.programs;
  require(programs.findVariable(&programs.moduleOf(library), &required(name)).address,
          cudaErrorSymbolNotFound);
  const auto [known, isNew] = library.variables.emplace(name);
  if (isNew) {
    call.contexts.registry.add(library, &*known, known->c_str());
    call.contexts.registry.managed.noteIfManaged(library, &*known, known->c_str());
  }
  return &*known;
}

} // namespace

// Modules

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  return loadModule(module, [&] { return imageOfFile(path, {nullptr, nullptr, 0}); });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions,
                            CUjit_option *options, void **optionValues) {
  return loadModule(module,
                    [&] { return imageOfData(image, {options, optionValues, numOptions}); });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule module) {
  return driverCall([&](Call &call) {
    call.refuseDuringCapture();
    call.context.programs.unload(module);
  });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return driverCall([&](Call &call) {
    require(function && name);
    *function = call.context.programs.findFunction(module, name).get();
    require(*function != nullptr, cudaErrorSymbolNotFound);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  return driverCall([&](Call &call) {
    require(name != nullptr);
    const Variable variable = call.context.programs.findVariable(module, name);
    require(variable.address != nullptr, cudaErrorSymbolNotFound);
    reportIfAsked(address, addressOf(variable.address));
    reportIfAsked(bytes, variable.size);
  });
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
  return driverCall([&](Call &call) {
    required(count) = kernelNames(call.context.programs.find(module)).size();
  });
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned capacity, CUmodule module) {
  return driverCall([&](Call &call) {
    Programs &programs = call.context.programs;
    const std::vector<const char *> names = kernelNames(programs.find(module));
    require(functions != nullptr);
    for (size_t index = 0; index < std::min<size_t>(capacity, names.size()); ++index)
      functions[index] = programs.findFunction(module, names[index]).get();
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  return managementCall([&](BareCall &) { required(mode) = CU_MODULE_LAZY_LOADING; });
}

// Libraries

// A library's own options only spare a copy of the image, or concern later GPUs.
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
                                cudaJitOption *jitOptions, void **jitValues, unsigned numJitOptions,
                                cudaLibraryOption *, void **, unsigned) {
  return loadLibrary(library, [&] {
    return imageOfData(image, {alike<CUjit_option *>(jitOptions), jitValues, numJitOptions});
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    cudaJitOption *jitOptions, void **jitValues,
                                    unsigned numJitOptions, cudaLibraryOption *, void **,
                                    unsigned) {
  return loadLibrary(library, [&] {
    return imageOfFile(path, {alike<CUjit_option *>(jitOptions), jitValues, numJitOptions});
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    call.contexts.unregister(libraries()[library]);
    libraries().remove(library);
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name) {
  return api([&](Call &) {
    require(kernel && name);
    const auto &names = libraries()[library].kernels;
    const auto found = names.find(name);
    require(found != names.end(), cudaErrorSymbolNotFound);
    *kernel = kernelNamed(*found);
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library) {
  return api([&](Call &) { required(count) = libraries()[library].kernels.size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned capacity,
                                        cudaLibrary_t library) {
  return api([&](Call &) {
    const auto &names = libraries()[library].kernels;
    std::ranges::transform(names | std::views::take(capacity), &required(kernels), kernelNamed);
  });
}

cudaError_t cudaLibraryGetGlobal(void **devPtr, size_t *bytes, cudaLibrary_t library,
                                 const char *name) {
  return api([&](Call &call) {
    const Variable &variable = call.context.programs.variable(findVariable(call, library, name));
    reportIfAsked(devPtr, variable.address);
    reportIfAsked(bytes, variable.size);
  });
}

cudaError_t cudaLibraryGetManaged(void **devPtr, size_t *bytes, cudaLibrary_t library,
                                  const char *name) {
  return api([&](Call &call) {
    const void *symbol = findVariable(call, library, name);
    const Variable *variable = call.contexts.registry.managed.find(symbol);
    require(variable != nullptr, cudaErrorSymbolNotFound);
    reportIfAsked(devPtr, variable->address);
    reportIfAsked(bytes, variable->size);
  });
}

// A kernel's stub is a key in the registry too.
cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *func) {
  return api([&](Call &call) {
    require(kernel != nullptr);
    require(call.contexts.registry.symbols.contains(func), cudaErrorInvalidDeviceFunction);
    *kernel = static_cast<cudaKernel_t>(const_cast<void *>(func));
  });
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jitOptions,
                           void **jitValues, unsigned numJitOptions, CUlibraryOption *options,
                           void **values, unsigned numOptions) {
  return forwardWithoutContext(cudaLibraryLoadData, library, image, jitOptions, jitValues,
                               numJitOptions, options, values, numOptions);
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *jitOptions,
                               void **jitValues, unsigned numJitOptions, CUlibraryOption *options,
                               void **values, unsigned numOptions) {
  return forwardWithoutContext(cudaLibraryLoadFromFile, library, path, jitOptions, jitValues,
                               numJitOptions, options, values, numOptions);
}

CUresult cuLibraryUnload(CUlibrary library) {
  return forwardWithoutContext(cudaLibraryUnload, library);
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  return forwardWithoutContext(cudaLibraryGetKernel, kernel, library, name);
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
  return forwardWithoutContext(cudaLibraryGetKernelCount, count, library);
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned capacity, CUlibrary library) {
  return forwardWithoutContext(cudaLibraryEnumerateKernels, kernels, capacity, library);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                            const char *name) {
  return forward(cudaLibraryGetGlobal, address, bytes, library, name);
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                             const char *name) {
  return forwardWithoutContext(cudaLibraryGetManaged, address, bytes, library, name);
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
  return driverCall([&](Call &call) {
    required(module) = &call.context.programs.moduleOf(libraries()[library]);
  });
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel) {
  return managementCall([&](BareCall &call) {
    const auto &symbols = call.contexts.registry.symbols;
    const auto found = symbols.find(kernel);
    require(found != symbols.end(), cudaErrorInvalidResourceHandle);
    const auto *owner = reinterpret_cast<const Library *>(found->second.binary);
    require(libraries().contains(owner), cudaErrorNotSupported);
    required(library) = &libraries()[owner];
  });
}
