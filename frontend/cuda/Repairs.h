// The rewrites that give nvcc's dialect its meaning in Clang's, and the errors that call for them.
#pragma once

#include "frontend/cuda/SourceText.h"

namespace vx {

/// Each stands for "inline" in one pass, and for nothing in the other.
inline constexpr llvm::StringLiteral kInlineOnDevice = "__vx_inline_on_device";
inline constexpr llvm::StringLiteral kInlineOnHost = "__vx_inline_on_host";

enum class RepairPlace {
  Error,
  ErrorAndMacros, ///< Also in each macro that the error came out of.
  Note,
  ErrorAndNote,
};

struct Repair {
  /// Part of the error's message.
  llvm::StringRef error;
  /// Part of a note that the error must have, or "".
  llvm::StringRef note;
  RepairPlace place;
  void (*apply)(SourceText &source, size_t token);
  /// Without it the code would compile, but not as nvcc compiles it.
  bool answersWarning = false;
};

llvm::ArrayRef<Repair> repairs();

} // namespace vx
