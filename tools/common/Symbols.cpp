#include "tools/common/Symbols.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/Demangle.h"

#include <algorithm>

namespace vx::tools {

std::string_view withoutPrivateSuffix(std::string_view symbol) {
  return llvm::StringRef(symbol).split("__intern__").first.split("__static__").first;
}

std::string displayName(std::string_view symbol) {
  return llvm::demangle(withoutPrivateSuffix(symbol));
}

Symbols::Symbols(std::span<const uint8_t> file) {
  std::string problem;
  contents = isa::readImage(file, problem).value_or(isa::Image());
  contents.memory = std::vector<uint8_t>();
}

std::optional<SourceLine> Symbols::lineAt(uint64_t offset) const {
  if (offset >= contents.end - contents.begin)
    return std::nullopt;
  const auto next =
      std::ranges::upper_bound(contents.lines, linkedAddress(offset), {}, &isa::LineRow::address);
  if (next == contents.lines.begin() || std::prev(next)->line == 0)
    return std::nullopt;
  const isa::LineRow &row = *std::prev(next);
  return SourceLine{contents.sourceFiles[row.file], row.line};
}

std::optional<SourceLine> Symbols::lineNear(uint64_t offset) const {
  const isa::Symbol *function = functionAt(offset);
  if (const std::optional<SourceLine> exact = lineAt(offset); exact || function == nullptr)
    return exact;

  std::optional<SourceLine> nearest;
  const auto end = contents.lines.end();
  auto row =
      std::ranges::lower_bound(contents.lines, function->address, {}, &isa::LineRow::address);
  for (; row != end && row->address < function->address + function->size; ++row) {
    if (nearest && row->address > linkedAddress(offset))
      break;
    if (row->line != 0)
      nearest = SourceLine{contents.sourceFiles[row->file], row->line};
  }
  return nearest;
}

const isa::Symbol *Symbols::functionAt(uint64_t offset) const {
  const uint64_t address = linkedAddress(offset);
  const auto next =
      std::ranges::upper_bound(contents.functions, address, {}, &isa::Symbol::address);
  if (next == contents.functions.begin())
    return nullptr;
  const isa::Symbol &function = *std::prev(next);
  return address - function.address < function.size ? &function : nullptr;
}

} // namespace vx::tools
