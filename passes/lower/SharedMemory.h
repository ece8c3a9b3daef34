// What earlier steps may know of how shared variables will be laid out.
#pragma once

#include "llvm/Support/Alignment.h"

namespace llvm {
class GlobalVariable;
}

namespace vx {

bool isShared(const llvm::GlobalVariable &variable);

/// Programs cast shared arrays to vector types, and get away with it on NVIDIA's layout. So this
/// may be more than the variable declares.
llvm::Align sharedAlignment(const llvm::GlobalVariable &variable);

} // namespace vx
