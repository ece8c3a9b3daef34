// PTX as the parser leaves it. Every name refers to the text, and so tells its own place there.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace vx::ptx {

/// Something wrong at a place in the text.
struct TextError : llvm::ErrorInfo<TextError, llvm::StringError> {
  static inline char ID = 0;
  TextError(const char *place, const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()), place(place) {}

  const char *place;
};

inline llvm::Error errorAt(llvm::StringRef word, const llvm::Twine &message) {
  return llvm::make_error<TextError>(word.begin(), message);
}

struct Operand {
  enum class Kind {
    Name,        ///< A register, variable or label. The operands of the asm are named %0, %1 ...
    Integer,     ///< `bits` is the value.
    Single,      ///< 0f3F800000; `bits` is the float.
    Double,      ///< 0d3FF0000000000000 or 1.0; `bits` is the double.
    Sink,        ///< _
    Vector,      ///< {a, b}
    Pair,        ///< d|p
    Address,     ///< [a]
    Sum,         ///< a+b
    Not,         ///< !p
    Minus,       ///< -a
    List,        ///< (a, b), in a call
    Application, ///< generic(a) or 0xFF(a), in an initial value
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

enum class Linkage { Internal, Visible, Weak, Extern };

/// Something in memory, or a parameter.
struct Variable {
  llvm::StringRef name;
  llvm::StringRef space;
  llvm::StringRef type;
  Linkage linkage = Linkage::Internal;
  unsigned vectorLength = 1;
  uint64_t alignment = 0; ///< 0 if none is given.
  bool isManaged = false;
  std::vector<uint64_t> extents = {}; ///< 0 for [].
  std::optional<Operand> initializer = {};
};

struct Signature {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
};

/// What a call through a pointer names, to give the type of the function.
struct Prototype {
  llvm::StringRef name;
  Signature signature;
};

/// The labels that brx.idx picks from, or the functions that a call may reach.
struct Targets {
  llvm::StringRef name;
  std::vector<Operand> names;
};

/// The place in the source that the next instructions came from.
struct SourceLine {
  uint64_t file;
  uint64_t line;
  uint64_t column;
};

/// Braces need not balance, since a block may span several asm statements.
using Statement = std::variant<Instruction, Declaration, Label, OpenBlock, CloseBlock, Variable,
                               Prototype, Targets, SourceLine>;

struct Routine {
  llvm::StringRef name;
  Linkage linkage = Linkage::Internal;
  bool isKernel = false;
  Signature signature = {};
  /// The operands of .maxntid and .reqntid.
  std::vector<uint64_t> mostThreads = {};
  std::vector<uint64_t> requiredThreads = {};
  std::optional<std::vector<Statement>> body = {};
};

/// A whole module.
struct Unit {
  std::vector<Variable> variables;
  std::vector<Routine> routines;
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> aliases;
  std::vector<std::pair<uint64_t, llvm::StringRef>> files;
};

} // namespace vx::ptx
