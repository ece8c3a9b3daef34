// The syntax of inline PTX. The parser knows no instruction and no LLVM IR: it only takes a
// statement apart.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace vx::ptx {

struct Operand {
  enum class Kind {
    Name,    ///< A register, variable or label. The operands of the asm are named %0, %1 ...
    Integer, ///< `bits` is the value.
    Single,  ///< 0f3F800000; `bits` is the float.
    Double,  ///< 0d3FF0000000000000 or 1.0; `bits` is the double.
    Sink,    ///< _
    Vector,  ///< {a, b}
    Pair,    ///< d|p
    Address, ///< [a]
    Sum,     ///< a+b
    Not,     ///< !p
    Minus,   ///< -a
  };

  Kind kind = Kind::Sink;
  uint64_t bits = 0;
  bool isUnsigned = false; ///< The type of an integer within a constant expression.
  llvm::StringRef name = {};
  llvm::StringRef selector = {}; ///< The x of %tid.x, or the b0 of %1.b0.
  std::vector<Operand> parts = {};
};

struct Instruction {
  std::optional<Operand> guard;
  llvm::StringRef opcode;
  std::vector<llvm::StringRef> modifiers; ///< Without their dots, types included.
  std::vector<Operand> operands;

  /// The opcode with its modifiers.
  std::string spelling() const;
};

/// One name of a .reg directive.
struct Declaration {
  llvm::StringRef name;
  llvm::StringRef type;
  unsigned vectorLength = 1;
  std::optional<uint64_t> count; ///< name<count> declares name0, name1 ...
};

struct Label {
  llvm::StringRef name;
};

struct OpenBlock {};
struct CloseBlock {};

/// Braces need not balance, since a block may span several asm statements.
using Statement = std::variant<Instruction, Declaration, Label, OpenBlock, CloseBlock>;

/// Turns LLVM's template for an asm statement into PTX. Operand N becomes its value if
/// `immediates` has one, and otherwise %N. `serial` is the number that %= stands for.
llvm::Expected<std::string> expandTemplate(llvm::StringRef text,
                                           llvm::ArrayRef<std::optional<std::string>> immediates,
                                           unsigned serial);

/// The statements refer to `text`.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text);

} // namespace vx::ptx
