#include "runtime/cuda/ManagedVariables.h"

#include "isa/image/ManagedTable.h"
#include "runtime/cuda/Programs.h"
#include "support/Messages.h"

#include <algorithm>
#include <span>

namespace vx::cuda {

Variable variableIn(vx_module_h module, const char *name) {
  uint64_t address = 0;
  uint64_t size = 0;
  if (vx_module_get_variable(module, name, &address, &size) != VX_SUCCESS)
    return {};
  return {reinterpret_cast<void *>(address), size};
}

void ManagedVariables::noteLoaded(const FatBinary &binary, const ModuleRef &copy,
                                  const Allocation &memory) {
  const bool hasTable = variableIn(copy.get(), isa::kManagedTable).address != nullptr;
  if (!hasTable && binary.managed.empty())
    return;
  if (!hasTable) {
    reportError("__managed__ variable '%s' was compiled by an earlier vxcc; compile it again",
                demangle(binary.managed.front().name).c_str());
    throw Error{cudaErrorInvalidKernelImage};
  }
  if (const auto home = homes.find(&binary); home != homes.end())
    return check(vx_module_use_managed_variables(copy.get(), home->second.module.get()));

  check(vx_module_share_variables(copy.get()));
  homes[&binary] = {copy, memory};
  for (const auto &[shadow, name] : binary.managed)
    if (const Variable variable = variableIn(copy.get(), name); variable.address)
      byShadow[shadow] = byAddress[variable.address] = variable;
}

void ManagedVariables::noteIfManaged(FatBinary &binary, const void *key, const char *name) {
  const auto home = homes.find(&binary);
  if (home == homes.end())
    return;
  const Variable variable = variableIn(home->second.module.get(), name);
  const Variable table = variableIn(home->second.module.get(), isa::kManagedTable);
  const std::span entries(static_cast<const isa::ManagedEntry *>(table.address),
                          table.size / sizeof(isa::ManagedEntry));
  if (std::ranges::count(entries, addressOf(variable.address), &isa::ManagedEntry::address) == 0)
    return;
  binary.managed.push_back({key, name});
  byShadow[key] = byAddress[variable.address] = variable;
}

void *ManagedVariables::forget(const FatBinary &binary) {
  const auto home = homes.extract(&binary);
  if (!home)
    return nullptr;
  for (const auto &[shadow, name] : binary.managed)
    if (const auto variable = byShadow.extract(shadow))
      byAddress.erase(variable.mapped().address);
  return home.mapped().memory.pointer();
}

const Variable *ManagedVariables::find(const void *symbol) const {
  if (const auto found = byShadow.find(symbol); found != byShadow.end())
    return &found->second;
  const auto found = byAddress.find(symbol);
  return found == byAddress.end() ? nullptr : &found->second;
}

bool ManagedVariables::holds(const void *pointer) const {
  const auto next = byAddress.upper_bound(pointer);
  if (next == byAddress.begin())
    return false;
  const Variable &candidate = std::prev(next)->second;
  return addressOf(pointer) - addressOf(candidate.address) < candidate.size;
}

void ManagedVariables::adoptHomes(Allocations &allocations) const {
  for (const auto &[binary, home] : homes)
    if (!allocations.find(home.memory.pointer()))
      allocations.add(home.memory.buffer, home.memory.size, MemoryKind::Internal);
}

} // namespace vx::cuda
