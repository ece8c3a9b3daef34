// The command line of a tool that runs a program: TOOL [OPTION...] [--] PROGRAM [ARGUMENT...].
#pragma once

#include "llvm/Support/CommandLine.h"

#include <string>
#include <vector>

namespace vx::tools {

/// Gives the options in `category` their values, and returns the program with its arguments, none
/// of which is interpreted. Handles --help and --version, and exits with 2 after a usage error.
std::vector<std::string> parseCommandLine(int argc, char **argv, llvm::StringRef tool,
                                          llvm::cl::OptionCategory &category,
                                          llvm::StringRef overview);

} // namespace vx::tools
