#include "passes/Spaces.h"

#include "passes/KernelInfo.h"
#include "passes/Target.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace vx {
namespace {

bool isInSharedSpace(const Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == kSharedAddressSpace;
}

/// The host cannot know an address in shared memory or on a stack.
bool comesFromHost(const Value &pointer) {
  const auto *argument = dyn_cast<Argument>(&pointer);
  return argument && isKernel(*argument->getParent());
}

} // namespace

Spaces spacesOf(const Value &pointer) {
  SmallVector<const Value *> origins;
  getUnderlyingObjects(&pointer, origins, /*LI=*/nullptr, /*MaxLookup=*/0);
  Spaces spaces;
  for (const Value *origin : origins) {
    const auto *variable = dyn_cast<GlobalVariable>(origin);
    if (isInSharedSpace(pointer) || isInSharedSpace(*origin)) {
      spaces.sharedVariables.insert(variable && !variable->isDeclaration() ? variable : nullptr);
    } else if (llvm::isa<AllocaInst>(origin)) {
      spaces.mayBeStack = true;
    } else if (variable || comesFromHost(*origin) || origin->getType()->getPointerAddressSpace()) {
      spaces.mayBeGlobal = true;
    } else {
      spaces.mayBeGlobal = spaces.mayBeStack = true;
      spaces.sharedVariables.insert(nullptr);
    }
  }
  return spaces;
}

} // namespace vx
