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

/// The assembly of the three instructions. Each ends in a comment by which the checker knows it.
inline constexpr llvm::StringLiteral kSplitMark = "# split";
inline constexpr llvm::StringLiteral kPredMark = "# pred";
inline constexpr llvm::StringLiteral kJoinAssembly = ".insn r 0x0b, 3, 0, x0, $0, x0 # join";

bool isAssemblyEndingIn(const llvm::MachineInstr &instruction, llvm::StringRef mark);
/// Whether it is a split or a pred.
bool isGuard(const llvm::MachineInstr &instruction);

/// Makes each indirect call a loop that calls one target at a time.
void serializeIndirectCalls(llvm::Function &function);

/// Leaves a reducible graph of two-way branches and simple loops, in which all paths reach one
/// return.
void normalizeFlow(llvm::Function &function);

/// Gives each divergent branch its split and join, or its pred. Runs the steps above first.
void handleDivergence(llvm::Function &function);

/// Gives a split and a join to the branches that instruction selection has made.
bool guardSelectedBranches(llvm::MachineFunction &function);

/// Moves work that both groups of lanes would do to before their split or after their join.
void tightenRegions(llvm::MachineFunction &function);

/// Reports every branch of the final code on which lanes could disagree unguarded.
void checkBranches(const llvm::MachineFunction &function);

} // namespace vx
