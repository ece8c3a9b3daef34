// The instruction tables. Each row is one form of an instruction, written much as in the manual:
//
//   {"fma.ROUND{.ftz}{.sat}.f32", "T=TTT", library, "fma_$T"}
//
// The syntax lists groups of modifiers. Braces mark an optional group, | separates alternatives,
// and a word in capitals is a set from Forms.cpp. Types and layouts must come in the order of the
// row, and the others may come in any.
//
// The signature gives the result before the = sign, and then a letter for each source:
//
//   T, S   the first and second type        u, l, f, p   u32, u64, f32 and a predicate
//   W      twice as wide as T               a, g         an address in the first or second space
//   0, 1   a constant flag, not written     ?            what follows may be left out
//   _      an operand that is ignored       *            operands that the lowering reads itself
//
// A result that is a struct is spread over the vector {a, b} or the pair d|p. In the name of the
// callee, $T and $S are the types (of each half, if packed), $t and $s their first letters, and
// $1, $2 ... the modifiers that were chosen from the groups.
#pragma once

#include "passes/ptx/Syntax.h"

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Value;
}

namespace vx::ptx {

class BoundOp;

/// Returns the result, or null if there is none.
using Lowering = llvm::Value *(BoundOp &);

struct Form {
  llvm::StringLiteral syntax;
  llvm::StringLiteral signature;
  Lowering *lower;
  llvm::StringLiteral callee = "";
};

llvm::ArrayRef<Form> arithmeticForms();
llvm::ArrayRef<Form> memoryForms();
llvm::ArrayRef<Form> collectiveForms();
llvm::ArrayRef<Form> textureForms();
llvm::ArrayRef<Form> videoForms();

/// A form's syntax, taken apart.
struct Pattern {
  struct Group {
    llvm::SmallVector<llvm::StringRef> alternatives;
    bool isOptional;
  };

  const Form *form;
  llvm::StringRef opcode;
  llvm::SmallVector<Group, 0> groups;
};

/// The rows of all the tables, once for each of their opcodes.
llvm::ArrayRef<Pattern> patterns();

struct Match {
  const Form *form;
  llvm::SmallVector<llvm::StringRef> choices; ///< One for each group; empty if it was left out.
};

/// The first row that the opcode and modifiers fit.
std::optional<Match> findForm(const Instruction &instruction);

} // namespace vx::ptx
