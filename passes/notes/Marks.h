// How a note travels from the IR to the machine code, without changing either.
//
// On a load or store it is an alias scope, in a domain that no `noalias` mentions. LLVM carries
// those through all its passes into the machine instruction, and drops or unites them when it
// merges accesses. Anything else is marked by inline assembly in front of it.
#pragma once

#include "isa/image/Notes.h"
#include "passes/DeviceCompiler.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/AtomicOrdering.h"

#include <optional>

namespace llvm {
class DISubprogram;
class GlobalVariable;
class Instruction;
class MDNode;
class Value;
} // namespace llvm

namespace vx {

/// The synchronisation scope of the accesses that stand for an atomic on part of a word.
inline constexpr llvm::StringLiteral kPartialAtomicScope = "vx-partial";

/// Those of CUDA's atomic functions, and of their _block and _system forms. RISC-V has only one
/// scope.
inline constexpr llvm::StringLiteral kRelaxedScope = "vx-relaxed";
inline constexpr llvm::StringLiteral kBlockScope = "vx-block";
inline constexpr llvm::StringLiteral kSystemScope = "vx-system";

/// Of an atomicrmw or a cmpxchg. In those scopes it orders nothing, whatever Clang has said.
llvm::AtomicOrdering orderingOfUpdate(const llvm::Instruction &update);

/// Some notes rest on the shape of Clang's own output. `source` may be null.
bool isFromClang(const llvm::DISubprogram *source);

LabelledNote makeNote(isa::NoteKind kind, llvm::StringRef name = "");

void markAccess(llvm::Instruction &access, isa::NoteKind kind, uint64_t size = 0);
void markAccess(llvm::Instruction &access, llvm::GlobalVariable &sharedVariable);
/// From an access's list of alias scopes, which may be null.
std::vector<LabelledNote> readAccessMarks(const llvm::MDNode *scopes, const llvm::Module &module);

/// Inserts a `nop` that stands for the note, with the place of `source`. `operand` may be null.
void markPlace(llvm::Instruction &before, const llvm::Instruction &source, isa::NoteKind kind,
               llvm::StringRef name, llvm::Value *operand);
/// Inline assembly of one instruction, to which the note belongs.
std::string markAssembly(llvm::StringRef instruction, isa::NoteKind kind, uint64_t size,
                         llvm::StringRef name, uint64_t value = 0);
/// Nothing for other assembly. An operand that is no constant is the assembly's own.
std::optional<LabelledNote> readPlaceMark(llvm::StringRef assembly);

} // namespace vx
