// NVIDIA's shared addresses have 32 bits. So `tile[threadIdx.x - 1]` in thread 0 is the element in
// front of the array, although the index is unsigned, and not one 16 GiB behind it. Extending the
// sign of such indices does the same here, and is free on RISC-V.

#include "passes/Passes.h"
#include "passes/Target.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace vx {
namespace {

bool indexesSharedMemory(const GetElementPtrInst &element) {
  return getUnderlyingObject(&element)->getType()->getPointerAddressSpace() == kSharedAddressSpace;
}

/// The value whose low word the index is, zero-extended; null if it is no such thing.
Value *unsignedWordIn(Value *index) {
  Value *source = nullptr;
  if (match(index, m_And(m_Value(source), m_SpecificInt(UINT32_MAX))))
    return source;
  const bool isExtended =
      match(index, m_ZExt(m_Value(source))) && !match(index, m_NNegZExt(m_Value()));
  return isExtended && source->getType()->isIntegerTy(32) ? source : nullptr;
}

void wrapIndices(GetElementPtrInst &element) {
  IRBuilder<> builder(&element);
  // An earlier step of the same address may have gone backwards.
  element.setNoWrapFlags(GEPNoWrapFlags::none());
  for (Use &index : element.indices())
    if (Value *source = unsignedWordIn(index))
      index.set(
          builder.CreateSExt(builder.CreateTrunc(source, builder.getInt32Ty()), index->getType()));
}

} // namespace

void wrapSharedIndices(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *element = dyn_cast<GetElementPtrInst>(&instruction))
        if (element->getType()->isPointerTy() && indexesSharedMemory(*element))
          wrapIndices(*element);
}

} // namespace vx
