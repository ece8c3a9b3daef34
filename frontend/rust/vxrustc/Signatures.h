// The kernels' parameter types, from debug information, for the launch macros. The file has a line
// for each fact, with tabs between the fields:
//
//   crate      NAME                  how the paths of the program's own types begin
//   image      SYMBOL
//   kernel     NAME                  the lines that follow are about this kernel
//   parameter  NAME TYPE
//   layout     TYPE SIZE ALIGNMENT   of a type that a parameter is, or points to
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace vx::rust {

/// The variable in which the macros find the file's path.
inline constexpr const char *kSignaturesVariable = "VXCC_RUST_KERNELS";

/// Fails for a function whose parameters do not arrive as the host will lay them out.
llvm::Expected<std::string> describeKernels(llvm::ArrayRef<llvm::Function *> kernels,
                                            llvm::StringRef crateName, llvm::StringRef imageSymbol);

/// "FILE:LINE: ", or "" without debug information.
std::string placeOf(const llvm::Function &function);

} // namespace vx::rust
