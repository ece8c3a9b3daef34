#include "tools/vxprof/Names.h"

#include "tools/common/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <set>

namespace vx::prof {
namespace {

constexpr size_t kMaxLabelBytes = 48;
constexpr unsigned kMaxLabelDepth = 3;

std::string withoutAnonymousNamespaces(std::string name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (size_t at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous))
    name.erase(at, kAnonymous.size());
  return name;
}

std::string withoutQualifiers(llvm::StringRef name) {
  const auto isInWord = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  std::string result;
  while (!name.empty()) {
    const llvm::StringRef word = name.take_while(isInWord);
    const llvm::StringRef piece = word.empty() ? name.take_front() : word;
    name = name.drop_front(piece.size());
    if (word.empty() || !name.consume_front("::"))
      result += piece;
  }
  return result;
}

/// Elides what lies within more than `maxDepth` brackets, and in the outermost ones whatever
/// follows the first `maxArguments`.
std::string elided(std::string_view name, unsigned maxDepth, unsigned maxArguments) {
  std::string result;
  unsigned depth = 0;
  unsigned arguments = 0;
  bool isEliding = false;
  for (const char c : name) {
    depth -= (c == '>' || c == ')') && depth > 0;
    if (depth == 0)
      arguments = 0;
    const bool hides = depth > maxDepth || arguments >= maxArguments;
    if (!hides)
      result += c;
    else if (!isEliding)
      result += "...";
    isEliding = hides;
    depth += c == '<' || c == '(';
    arguments += c == ',' && depth == 1;
  }
  return result;
}

void numberRepeats(std::span<const std::unique_ptr<Kernel>> kernels, std::string Kernel::*text) {
  std::map<std::string, unsigned> uses;
  for (const std::unique_ptr<Kernel> &kernel : kernels)
    if (const unsigned number = ++uses[(*kernel).*text]; number > 1)
      (*kernel).*text += " #" + std::to_string(number);
}

} // namespace

std::string plainName(std::string_view symbol) {
  const std::string mangled(tools::withoutPrivateSuffix(symbol));
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return tools::printable(tools::displayName(symbol));
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return tools::printable(withoutAnonymousNamespaces(name.get()));
}

std::string abbreviated(const std::string &name) {
  if (name.size() <= kMaxLabelBytes)
    return name;
  const std::string unqualified = withoutQualifiers(name);
  for (unsigned depth = kMaxLabelDepth; depth > 0; --depth)
    if (std::string label = elided(unqualified, depth, UINT_MAX); label.size() <= kMaxLabelBytes)
      return label;
  for (unsigned arguments = kMaxLabelBytes / 3; arguments > 0; --arguments)
    if (std::string label = elided(unqualified, 1, arguments); label.size() <= kMaxLabelBytes)
      return label;
  return elided(unqualified, 0, UINT_MAX);
}

void nameKernels(std::span<const std::unique_ptr<Kernel>> kernels) {
  std::map<std::string, std::set<std::string>> overloads;
  for (const std::unique_ptr<Kernel> &kernel : kernels) {
    kernel->signature = tools::printable(tools::displayName(kernel->symbol));
    kernel->name = plainName(kernel->symbol);
    overloads[kernel->name].insert(kernel->signature);
  }
  for (const std::unique_ptr<Kernel> &kernel : kernels) {
    if (overloads[kernel->name].size() > 1)
      kernel->name = withoutAnonymousNamespaces(kernel->signature);
    kernel->label = abbreviated(kernel->name);
  }
  numberRepeats(kernels, &Kernel::name);
  numberRepeats(kernels, &Kernel::label);
}

} // namespace vx::prof
