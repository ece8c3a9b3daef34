// Running Clang's passes over one CUDA source file.
#pragma once

#include "driver/CompileCommands.h"

namespace vx {

struct FrontEndPass {
  Side side;
  /// The flags that say what to make of this file, and where to put it.
  Arguments flags;
};

struct FrontEndJob {
  std::string source;
  /// The start of the paths for intermediate files.
  std::string stem;
  std::vector<FrontEndPass> passes;
};

Command frontEndCommand(const Invocation &invocation, const FrontEndJob &job,
                        const FrontEndPass &pass);

/// Runs the passes side by side, and prints their diagnostics, each once.
llvm::Error runFrontEnd(const Invocation &invocation, const FrontEndJob &job);

} // namespace vx
