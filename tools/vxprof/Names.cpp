#include "tools/vxprof/Names.h"

#include "tools/common/Sources.h"

#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <set>

namespace vx::prof {
namespace {

std::string withoutAnonymousNamespaces(std::string name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (size_t at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous))
    name.erase(at, kAnonymous.size());
  return name;
}

} // namespace

std::string shortName(std::string_view symbol) {
  const std::string mangled(tools::withoutPrivateSuffix(symbol));
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return tools::printable(tools::displayName(symbol));
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return tools::printable(withoutAnonymousNamespaces(name.get()));
}

void nameKernels(std::span<const std::unique_ptr<Kernel>> kernels) {
  std::map<std::string, std::set<std::string>> overloads;
  for (const std::unique_ptr<Kernel> &kernel : kernels) {
    kernel->signature = tools::printable(tools::displayName(kernel->symbol));
    kernel->name = shortName(kernel->symbol);
    overloads[kernel->name].insert(kernel->signature);
  }

  std::map<std::string, unsigned> uses;
  for (const std::unique_ptr<Kernel> &kernel : kernels) {
    if (overloads[kernel->name].size() > 1)
      kernel->name = kernel->signature;
    if (const unsigned number = ++uses[kernel->name]; number > 1)
      kernel->name += " #" + std::to_string(number);
  }
}

} // namespace vx::prof
