// The syntax of PTX. The parser knows no instruction and no LLVM IR: it only takes the text apart.
#pragma once

#include "passes/ptx/Syntax.h"

#include "llvm/ADT/ArrayRef.h"

namespace vx::ptx {

/// Turns LLVM's template for an asm statement into PTX. Operand N becomes its value if
/// `immediates` has one, and otherwise %N. `serial` is the number that %= stands for.
llvm::Expected<std::string> expandTemplate(llvm::StringRef text,
                                           llvm::ArrayRef<std::optional<std::string>> immediates,
                                           unsigned serial);

/// The statements refer to `text`.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text);

llvm::Expected<Unit> parseUnit(llvm::StringRef text);

} // namespace vx::ptx
