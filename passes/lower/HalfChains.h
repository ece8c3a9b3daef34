#pragma once

#include "llvm/IR/PassManager.h"

namespace vx {

/// Runs among the optimiser's peepholes, so that the later passes have less to read.
struct ShortenHalfChains : llvm::PassInfoMixin<ShortenHalfChains> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

} // namespace vx
