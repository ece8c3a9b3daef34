#include "runtime/cuda/Programs.h"

#include "runtime/cuda/Runtime.h"
#include "support/Messages.h"

#include <algorithm>
#include <cstring>

namespace vx::cuda {
namespace {

std::shared_ptr<Function> describe(KernelRef kernel) {
  auto function = std::make_shared<Function>();
  function->info.struct_size = sizeof function->info;
  check(vx_kernel_get_info(kernel.get(), &function->info));
  function->parameters.resize(function->info.num_params);
  for (uint32_t index = 0; index < function->info.num_params; ++index) {
    auto &[offset, size] = function->parameters[index];
    check(vx_kernel_get_param(kernel.get(), index, &offset, &size));
  }
  function->maxDynamicSharedBytes =
      std::max(kDefaultSharedBytes - static_cast<int>(function->info.declared_lmem_size), 0);
  function->kernel = std::move(kernel);
  return function;
}

} // namespace

void Registry::add(FatBinary &binary, const void *key, const char *name) {
  binary.symbols.push_back(key);
  symbols.emplace(key, Registration{&binary, name});
}

void Registry::remove(const FatBinary &binary) {
  for (const void *symbol : binary.symbols) {
    auto [entry, last] = symbols.equal_range(symbol);
    while (entry != last)
      entry = entry->second.binary == &binary ? symbols.erase(entry) : ++entry;
  }
}

std::span<const char> imageAt(const void *start) {
  size_t size = 0;
  if (vx_image_get_size(start, &size) != VX_SUCCESS) {
    reportError("cannot load device code that vxcc did not build");
    throw Error{cudaErrorInvalidKernelImage};
  }
  return {static_cast<const char *>(start), size};
}

const std::shared_ptr<Function> &Programs::function(const void *entry) {
  if (const auto known = functions.find(entry); known != functions.end())
    return known->second;
  const auto [first, last] = registry.symbols.equal_range(entry);
  for (auto candidate = first; candidate != last; ++candidate) {
    const auto &[binary, name] = candidate->second;
    Module &module = moduleOf(*binary);
    if (std::shared_ptr<Function> found = findFunction(&module, name)) {
      module.keys.push_back(entry);
      return functions[entry] = std::move(found);
    }
  }
  const bool isRuntimeCall = !currentThread()->isInDriverCall;
  require(entry || !isRuntimeCall, cudaErrorInvalidDeviceFunction);
  require(first != last, cudaErrorInvalidResourceHandle);
  reportError("the program's device code has no kernel '%s'", demangle(first->second.name).c_str());
  throw Error{cudaErrorInvalidDeviceFunction};
}

const Variable &Programs::variable(const void *symbol) {
  if (const auto known = variables.find(symbol); known != variables.end())
    return known->second;
  if (const Variable *managed = registry.managed.find(symbol))
    return *managed;
  const auto [first, last] = registry.symbols.equal_range(symbol);
  for (auto candidate = first; candidate != last; ++candidate) {
    const auto &[binary, name] = candidate->second;
    Module &module = moduleOf(*binary);
    if (const Variable *managed = registry.managed.find(symbol))
      return *managed;
    if (const Variable found = findVariable(&module, name); found.address) {
      module.keys.push_back(symbol);
      return variables[symbol] = found;
    }
  }
  throw Error{cudaErrorInvalidSymbol};
}

std::shared_ptr<Function> Programs::findFunction(const Module *handle, const char *name) {
  Module &module = modules[handle];
  if (const auto known = module.functions.find(name); known != module.functions.end())
    return known->second;
  vx_kernel_h kernel = nullptr;
  if (vx_module_get_kernel(module.handle.get(), name, &kernel) != VX_SUCCESS)
    return nullptr;
  const std::shared_ptr<Function> function = describe({kernel, vx_kernel_release});
  function->module = &module;
  module.keys.push_back(function.get());
  return module.functions[name] = functions[function.get()] = function;
}

Variable Programs::findVariable(const Module *handle, const char *name) {
  const Variable exact = variableIn(modules[handle].handle.get(), name);
  if (exact.address)
    return exact;
  // nvcc leaves the name of a static variable as it is, and Clang mangles it.
  const std::string asStatic = formatText("_ZL%zu%s", std::strlen(name), name);
  return variableIn(modules[handle].handle.get(), asStatic.c_str());
}

Module &Programs::moduleOf(const FatBinary &binary) {
  Module *&module = loaded[&binary];
  if (module)
    return *module;
  Module &copy = loadImage(imageAt(binary.image));
  try {
    registry.managed.noteLoaded(binary, copy.handle, *allocations.findOwn(copy.memory));
  } catch (const Error &) {
    unload(&copy);
    throw;
  }
  module = &copy;
  return copy;
}

Module &Programs::loadImage(std::span<const char> image) {
  require(!image.empty(), cudaErrorInvalidKernelImage);
  vx_module_h loadedModule = nullptr;
  const vx_result_t result =
      vx_module_load_bytes(device, image.data(), image.size(), &loadedModule);
  require(result != VX_ERR_INVALID_VALUE, cudaErrorInvalidKernelImage);
  check(result);
  ModuleRef handle(loadedModule, vx_module_release);
  auto buffer = acquire<BufferRef>(vx_buffer_release, vx_module_get_buffer, handle.get());
  uint64_t size = 0;
  check(vx_buffer_get_size(buffer.get(), &size));
  void *memory = allocations.add(std::move(buffer), size, MemoryKind::Internal).pointer();
  return *modules.add({std::move(handle), memory});
}

void Programs::unload(const FatBinary &binary) {
  if (const auto entry = loaded.extract(&binary); entry && entry.mapped())
    unload(entry.mapped());
}

void Programs::unload(const Module *handle) {
  const Module &module = modules[handle];
  for (const void *key : module.keys) {
    functions.erase(key);
    variables.erase(key);
  }
  std::erase_if(loaded, [&](const auto &entry) { return entry.second == handle; });
  allocations.remove(module.memory);
  modules.remove(handle);
}

} // namespace vx::cuda
