// Makes code safe for a warp, whose lanes share one program counter. The method is in
// docs/contributing/compiler.md. The steps run inside the code generator, after the last pass that
// adds branches to IR.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace vx {

/// Metadata on a branch that the lanes of a warp always take together.
inline constexpr llvm::StringLiteral kUniformBranch = "vx.uniform";

bool isSplit(const llvm::MachineInstr &instruction);
bool isJoin(const llvm::MachineInstr &instruction);
/// Whether it is a split or a pred.
bool isGuard(const llvm::MachineInstr &instruction);

/// Makes each indirect call a loop that calls one target at a time.
void serializeIndirectCalls(llvm::Function &function);

/// Leaves a reducible graph of two-way branches and simple loops, in which all paths reach one
/// return.
void normalizeFlow(llvm::Function &function);

/// Gives each divergent branch its split and join, or its pred. Must follow the steps above.
void guardBranches(llvm::Function &function);

/// Gives a split and a join to the branches that instruction selection has made.
void guardSelectedBranches(llvm::MachineFunction &function);

/// Moves work that both groups of lanes would do to before their split or after their join.
void tightenRegions(llvm::MachineFunction &function);

/// Reports every branch of the final code on which lanes could disagree unguarded.
void checkBranches(const llvm::MachineFunction &function);

} // namespace vx
