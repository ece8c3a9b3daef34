// What an asm statement and the body of a module's function have in common: blocks, registers,
// labels, branches and guards. Code goes in front of one instruction, the anchor, whose block is
// split wherever control can leave or enter.
#pragma once

#include "passes/ptx/BoundOp.h"

#include <map>

namespace vx::ptx {

/// The blocks that enclose a statement, each by the number of its opening brace.
using Path = llvm::SmallVector<unsigned>;

struct Branch {
  llvm::BasicBlock *from;
  std::string label;
  Path path;
  const char *place; ///< In the text, while that lasts.
};

struct Labels {
  /// Returns false if it leads to none of these.
  bool resolve(const Branch &branch) const;

  std::map<std::pair<unsigned, std::string>, llvm::BasicBlock *> targets;
};

struct Nesting {
  Path path{0};
  unsigned bracesOpened = 0;
};

class Statements {
public:
  Statements(llvm::Instruction &anchor, Registers &registers, Nesting &nesting, bool isVolatile)
      : builder(&anchor), registers(registers), anchor(anchor), nesting(nesting),
        isVolatile(isVolatile) {}

  llvm::Error lower(const OpenBlock &);
  llvm::Error lower(const CloseBlock &);
  llvm::Error lower(const Declaration &declaration);
  llvm::Error lower(const Label &label);
  /// `special` may do the work instead of the tables, and then returns true.
  void lower(const Instruction &instruction, llvm::function_ref<bool(BoundOp &)> special = nullptr);

  void jumpTo(llvm::StringRef label);
  /// Runs what `emit` makes only if the condition holds.
  void guard(llvm::Value *condition, llvm::function_ref<void()> emit);

  llvm::IRBuilder<> builder;
  Registers &registers;
  Labels labels;
  llvm::SmallVector<Branch, 0> branches;

private:
  llvm::BasicBlock *finishBlock();
  void lowerBranch(BoundOp &op);

  llvm::Instruction &anchor;
  Nesting &nesting;
  bool isVolatile;
};

} // namespace vx::ptx
