// Which values and branches are the same for all the active lanes of a warp.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/Uniformity.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace vx {

/// An attribute of inline assembly whose result is its operand, and that stands only for a note.
inline constexpr llvm::StringLiteral kPassesOperandOn = "vx-passes-on";

using BlockSet = llvm::SmallPtrSet<llvm::BasicBlock *, 32>;

class Uniformity {
public:
  /// What the caller knows better about a value, if anything.
  using Facts = llvm::function_ref<std::optional<llvm::InstructionUniformity>(const llvm::Value &)>;

  explicit Uniformity(llvm::Function &function, Facts facts = {});

  /// The blocks that end in a branch on which lanes may disagree.
  const BlockSet &divergentBranches() const { return branches; }
  bool isDivergent(const llvm::Use &use) const { return values.isDivergentUse(use); }

private:
  llvm::FunctionAnalysisManager analyses;
  llvm::UniformityInfo values;
  BlockSet branches;
};

} // namespace vx
