// __managed__ variables, which the host and all contexts share, and which outlast a reset.
//
// They lie in the first copy of their image that is loaded: their home. That stays for as long as
// the image is registered, and later copies use its managed variables in place of their own.
#pragma once

#include "runtime/cuda/Allocations.h"

#include <optional>

namespace vx::cuda {

struct FatBinary;

struct Variable {
  void *address = nullptr;
  uint64_t size = 0;
};

/// One without an address if the module has no such name.
Variable variableIn(vx_module_h module, const char *name);

class ManagedVariables {
public:
  /// For each copy of an image, once it is loaded into `memory`.
  void noteLoaded(const FatBinary &binary, const ModuleRef &copy, const Allocation &memory);
  /// For a variable that no host code has registered. Does nothing unless it is a managed one.
  void noteIfManaged(FatBinary &binary, const void *key, const char *name);
  /// Gives the start of its home's memory, or null if it has none.
  void *forget(const FatBinary &binary);

  /// The variable with this shadow or this address. Null before its image has a home.
  const Variable *find(const void *symbol) const;
  bool holds(const void *pointer) const;
  /// Adds each home that no context has any more, so that copies and queries still know it.
  void adoptHomes(Allocations &allocations) const;

private:
  struct Home {
    ModuleRef module;
    Allocation memory;
  };

  std::unordered_map<const FatBinary *, Home> homes;
  std::unordered_map<const void *, Variable> byShadow;
  std::map<const void *, Variable> byAddress;
};

} // namespace vx::cuda
