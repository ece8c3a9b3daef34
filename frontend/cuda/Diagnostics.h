// Clang's messages, read back from its stderr.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace vx {

/// One "file:line:column: kind: message" line. `file` is empty if the line names no place.
struct Remark {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
};

struct Diagnostic {
  bool isError = false;
  Remark headline;
  std::vector<Remark> notes;
  /// As Clang printed it, with its include stack, source lines, notes and colours.
  std::string text;
};

/// Adds the diagnostics of one pass, leaving out those that an earlier pass gave too.
void mergeDiagnostics(llvm::StringRef log, std::vector<Diagnostic> &diagnostics);

} // namespace vx
