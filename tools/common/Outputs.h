// The files that a tool writes once the program has ended. "-" is the standard output.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace vx::tools {

bool isStandardOutput(const std::string &path);

/// Refuses, before a run that may take hours, paths that cannot be written, that are named twice,
/// or that the command names too. Empty paths are passed over.
llvm::Error checkOutputs(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<std::string> command);

/// The file appears whole or not at all. A symbolic link is written through.
llvm::Error writeOutput(const std::string &path, llvm::StringRef contents);

} // namespace vx::tools
