// Which memory a pointer may point into, as far as its origins show. For use before shared memory
// is laid out.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class GlobalVariable;
class Value;
} // namespace llvm

namespace vx {

struct Spaces {
  bool mayBeGlobal = false;
  bool mayBeStack = false;
  /// Null stands for any shared variable. So it does for a dynamic one, since those overlap.
  llvm::SmallPtrSet<const llvm::GlobalVariable *, 2> sharedVariables;

  bool mayBeShared() const { return !sharedVariables.empty(); }
};

Spaces spacesOf(const llvm::Value &pointer);

} // namespace vx
