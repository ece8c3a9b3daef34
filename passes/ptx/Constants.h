// The operators of PTX's integer constant expressions.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace vx::ptx {

struct Integer {
  uint64_t bits;
  bool isUnsigned = false;
};

struct BinaryOperator {
  llvm::StringLiteral spelling;
  unsigned precedence; ///< From 1; the higher binds first.
  /// Nothing for a division that has no result.
  std::optional<Integer> (*fold)(Integer, Integer);
};

/// The longest operator with which the text starts, or null.
const BinaryOperator *findOperatorAtStart(llvm::StringRef text);

} // namespace vx::ptx
