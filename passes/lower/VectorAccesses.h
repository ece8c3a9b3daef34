// The accesses that an NVIDIA GPU would make as one vector, and Vortex makes in parts.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace vx {

struct VectorAccess {
  llvm::Instruction *firstPart;
  llvm::Value *address;
  llvm::Align width; ///< Its size, to which a GPU wants the address aligned.
  bool isStore;
  llvm::SmallVector<llvm::Instruction *, 4> parts;
};

/// In the order of the block.
llvm::SmallVector<VectorAccess> findVectorAccesses(llvm::BasicBlock &block);

} // namespace vx
