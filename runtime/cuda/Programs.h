// Device code: what host code has registered, and what of it is loaded.
//
// Each translation unit registers its image, kernels and variables from a constructor. That only
// records names. An image is loaded when one of them is first used.
#pragma once

#include "runtime/cuda/ManagedVariables.h"

#include <span>
#include <string>
#include <vector>

struct CUmod_st;

struct CUfunc_st {
  struct Parameter {
    uint32_t offset = 0;
    uint32_t size = 0;
  };

  vx::cuda::KernelRef kernel;
  CUmod_st *module = nullptr;
  vx_kernel_info_t info{};
  std::vector<Parameter> parameters;
  int maxDynamicSharedBytes = 0;
  int preferredCarveout = cudaSharedmemCarveoutDefault;
};

struct CUmod_st {
  vx::cuda::ModuleRef handle;
  void *memory = nullptr; ///< The start of its Allocation.
  std::unordered_map<std::string, std::shared_ptr<CUfunc_st>> functions = {};
  /// The keys under which Programs has its functions and variables.
  std::vector<const void *> keys = {};
};

namespace vx::cuda {

using Function = ::CUfunc_st;
using Module = ::CUmod_st;

/// Without a request for more, a block has this much shared memory.
inline constexpr int kDefaultSharedBytes = 48 << 10;

struct NamedShadow {
  const void *shadow;
  const char *name;
};

/// One registration of an image. Its address is the handle that the registering code holds.
struct FatBinary {
  const void *image = nullptr;
  /// The host addresses registered with it.
  std::vector<const void *> symbols = {};
  /// Those among them that are the shadows of __managed__ variables.
  std::vector<NamedShadow> managed = {};
};

struct Registration {
  const FatBinary *binary;
  const char *name;
};

/// What outlasts a reset. The keys are the addresses of kernels' stubs and variables' shadows.
struct Registry {
  void add(FatBinary &binary, const void *key, const char *name);
  void remove(const FatBinary &binary);

  /// Several units may define one template.
  std::unordered_multimap<const void *, Registration> symbols;
  ManagedVariables managed;
};

/// All of the image that starts there. Throws if vxcc did not build it.
std::span<const char> imageAt(const void *start);

class Programs {
public:
  Programs(vx_device_h device, Registry &registry, Allocations &allocations)
      : device(device), registry(registry), allocations(allocations) {}

  /// `entry` is a kernel's stub, or a Function.
  const std::shared_ptr<Function> &function(const void *entry);
  /// `symbol` is a variable's shadow, or the address of a managed variable.
  const Variable &variable(const void *symbol);
  void unload(const FatBinary &binary);

  /// For the driver API, in which the program holds modules itself.
  Module &loadImage(std::span<const char> image);
  /// Loads it, if need be.
  Module &moduleOf(const FatBinary &binary);
  const Module &find(const Module *module) const { return modules[module]; }
  void unload(const Module *module);
  bool holds(const Module *module) const { return modules.contains(module); }
  /// These give null, or a Variable without an address, if the module has no such name.
  std::shared_ptr<Function> findFunction(const Module *handle, const char *name);
  Variable findVariable(const Module *handle, const char *name);

private:
  vx_device_h device;
  Registry &registry;
  Allocations &allocations;
  HandleTable<Module> modules;
  std::unordered_map<const FatBinary *, Module *> loaded;
  std::unordered_map<const void *, std::shared_ptr<Function>> functions;
  std::unordered_map<const void *, Variable> variables;
};

} // namespace vx::cuda
