#include "runtime/cuda/Programs.h"

#include "support/Messages.h"

#include <algorithm>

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
  require(first != last, cudaErrorInvalidResourceHandle);
  reportError("the program's device code has no kernel '%s'", demangle(first->second.name).c_str());
  throw Error{cudaErrorInvalidDeviceFunction};
}

const Variable &Programs::variable(const void *symbol) {
  if (const auto known = variables.find(symbol); known != variables.end())
    return known->second;
  const auto [first, last] = registry.symbols.equal_range(symbol);
  for (auto candidate = first; candidate != last; ++candidate) {
    const auto &[binary, name] = candidate->second;
    if (const Variable found = findVariable(&moduleOf(*binary), name); found.address) {
      found.module->keys.push_back(symbol);
      return variables[symbol] = found;
    }
  }
  throw Error{cudaErrorInvalidSymbol};
}

void *Programs::shareVariable(const void *symbol) {
  const Variable found = variable(symbol);
  if (!found.module->sharesVariables) {
    check(vx_module_share_variables(found.module->handle.get()));
    found.module->sharesVariables = true;
  }
  if (variables.try_emplace(found.address, found).second) {
    found.module->keys.push_back(found.address);
    sharedSizes[found.address] = found.size;
  }
  return found.address;
}

bool Programs::hasLoaded(const void *symbol) const {
  const auto [first, last] = registry.symbols.equal_range(symbol);
  return std::any_of(first, last, [this](const auto &entry) {
    const auto found = loaded.find(entry.second.binary);
    return found != loaded.end() && found->second;
  });
}

bool Programs::isSharedVariable(const void *pointer) const {
  const auto next = sharedSizes.upper_bound(pointer);
  if (next == sharedSizes.begin())
    return false;
  const auto &[start, size] = *std::prev(next);
  return addressOf(pointer) - addressOf(start) < size;
}

void Programs::saveSharedVariables() {
  // So far, only kernels may have used some.
  for (const auto &[binary, module] : loaded)
    for (const void *symbol : binary->managed)
      if (module && findVariable(module, registry.symbols.find(symbol)->second.name).address)
        shareVariable(symbol);
  for (const auto &[symbol, found] : variables) {
    const auto *bytes = static_cast<const uint8_t *>(found.address);
    if (symbol != found.address && variables.contains(found.address))
      registry.managedValues[symbol].assign(bytes, bytes + found.size);
  }
}

std::shared_ptr<Function> Programs::findFunction(const Module *handle, const char *name) {
  Module &module = modules[handle];
  if (const auto known = module.functions.find(name); known != module.functions.end())
    return known->second;
  vx_kernel_h kernel = nullptr;
  if (vx_module_get_kernel(module.handle.get(), name, &kernel) != VX_SUCCESS)
    return nullptr;
  const std::shared_ptr<Function> function = describe({kernel, vx_kernel_release});
  module.keys.push_back(function.get());
  return module.functions[name] = functions[function.get()] = function;
}

Variable Programs::findVariable(const Module *handle, const char *name) {
  Module &module = modules[handle];
  uint64_t address = 0;
  uint64_t size = 0;
  if (vx_module_get_variable(module.handle.get(), name, &address, &size) != VX_SUCCESS)
    return {};
  return {reinterpret_cast<void *>(address), size, &module};
}

Module &Programs::moduleOf(const FatBinary &binary) {
  Module *&module = loaded[&binary];
  if (module)
    return *module;
  // Its variables lie in the image, so a second copy would have other values.
  if (!binary.managed.empty() && !binary.instance.expired()) {
    const char *name = registry.symbols.find(binary.managed.front())->second.name;
    reportError("the kernels and variables beside __managed__ variable '%s' are in use on another "
                "device or in another context; memory from cudaMallocManaged serves them all",
                demangle(name).c_str());
    throw Error{cudaErrorNotSupported};
  }
  module = &loadImage(binary.image);
  binary.instance = modules.share(module);
  for (const void *symbol : binary.symbols)
    if (const auto saved = registry.managedValues.extract(symbol))
      std::ranges::copy(saved.mapped(), static_cast<uint8_t *>(shareVariable(symbol)));
  return *module;
}

Module &Programs::loadImage(const void *image) {
  size_t size = 0;
  if (vx_image_get_size(image, &size) != VX_SUCCESS) {
    reportError("cannot load device code that vxcc did not build, such as PTX or a cubin");
    throw Error{cudaErrorInvalidKernelImage};
  }
  vx_module_h handle = nullptr;
  const vx_result_t result = vx_module_load_bytes(device, image, size, &handle);
  return add(result, handle);
}

Module &Programs::loadFile(const char *path) {
  vx_module_h handle = nullptr;
  const vx_result_t result = vx_module_load_file(device, path, &handle);
  return add(result, handle);
}

Module &Programs::add(vx_result_t result, vx_module_h loadedModule) {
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
    sharedSizes.erase(key);
  }
  allocations.remove(module.memory);
  modules.remove(handle);
}

} // namespace vx::cuda
