// Repairs for source that nvcc accepts and Clang does not. The user's files are never touched:
// Clang reads mended copies under the old names, and every line keeps its number.
#pragma once

#include "frontend/cuda/CompileCommands.h"
#include "frontend/cuda/Diagnostics.h"

#include <map>

namespace vx {

class SourceText;

class MendedSources {
public:
  /// The copies' paths start with `stem`.
  explicit MendedSources(std::string stem) : stem(std::move(stem)) {}

  /// Makes the repairs that the errors call for, and tells whether any is new.
  llvm::Expected<bool> mend(llvm::ArrayRef<Diagnostic> diagnostics);

  /// The flags that make Clang read the copies, and the header that they may need.
  Arguments flags(Side side) const;

private:
  llvm::Expected<bool> edit(const std::string &file, llvm::function_ref<void(SourceText &)> repair);

  std::string stem;
  /// From each mended file's real path to its copy's.
  std::map<std::string, std::string> copies;
  bool includesReferences = false;
};

} // namespace vx
