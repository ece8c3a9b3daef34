// Running Clang's passes over one CUDA source file.
#pragma once

#include "frontend/cuda/CompileCommands.h"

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
  /// The passes are for their text or their make rules, which must show the prelude too.
  bool onlyPreprocesses = false;
};

Command frontEndCommand(const CompileSetup &setup, const FrontEndJob &job,
                        const FrontEndPass &pass);

/// Runs the passes side by side, and prints their diagnostics, each once.
llvm::Error runFrontEnd(const CompileSetup &setup, const FrontEndJob &job);

} // namespace vx
