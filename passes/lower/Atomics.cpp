// Vortex's atomics work on words and double words. For bytes and halves the code generator would
// make a load-reserved loop in its very last pass, where no split can be added. So each becomes a
// compare-and-swap loop on the word around it here. LLVM expands the other missing operations, such
// as a float maximum, in IR by itself.

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/notes/Marks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace vx {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr unsigned kWidestAtomicBytes = 8;

using Update = function_ref<Value *(IRBuilderBase &, Value *old)>;

/// Atomically replaces the narrow value at `pointer` with update(old), and returns the old one.
Value *updateWithinWord(Instruction &atomic, Value *pointer, Type *type, AtomicOrdering ordering,
                        Update update) {
  IRBuilder<> builder(&atomic);
  Type *wordType = builder.getInt32Ty();
  Type *narrowType = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *byte =
      builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), kWordBytes - 1);
  Value *address = builder.CreatePtrAdd(pointer, builder.CreateNeg(byte));
  Value *shift = builder.CreateShl(builder.CreateTrunc(byte, wordType), 3);
  LoadInst *first = builder.CreateAlignedLoad(wordType, address, Align(kWordBytes));
  const SyncScope::ID scope = atomic.getContext().getOrInsertSyncScopeID(kPartialAtomicScope);
  first->setAtomic(AtomicOrdering::Monotonic, scope);

  BasicBlock *before = atomic.getParent();
  BasicBlock *done = before->splitBasicBlock(&atomic, "atomic.done");
  BasicBlock *retry =
      BasicBlock::Create(atomic.getContext(), "atomic.retry", before->getParent(), done);
  before->getTerminator()->setSuccessor(0, retry);

  builder.SetInsertPoint(retry);
  PHINode *word = builder.CreatePHI(wordType, 2);
  Value *oldBits = builder.CreateTrunc(builder.CreateLShr(word, shift), narrowType);
  Value *old = builder.CreateBitCast(oldBits, type);
  Value *newBits = builder.CreateBitCast(update(builder, old), narrowType);
  Value *change = builder.CreateZExt(builder.CreateXor(oldBits, newBits), wordType);
  Value *swap = builder.CreateAtomicCmpXchg(
      address, word, builder.CreateXor(word, builder.CreateShl(change, shift)), Align(kWordBytes),
      ordering, AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
  word->addIncoming(first, before);
  word->addIncoming(builder.CreateExtractValue(swap, 0), retry);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, retry);
  return old;
}

Value *widen(AtomicRMWInst &atomic) {
  return updateWithinWord(atomic, atomic.getPointerOperand(), atomic.getType(),
                          atomic.getOrdering(), [&](IRBuilderBase &builder, Value *old) {
                            return buildAtomicRMWValue(atomic.getOperation(), builder, old,
                                                       atomic.getValOperand());
                          });
}

Value *widen(AtomicCmpXchgInst &atomic) {
  Value *expected = atomic.getCompareOperand();
  Value *matches = nullptr;
  Value *old =
      updateWithinWord(atomic, atomic.getPointerOperand(), expected->getType(),
                       atomic.getMergedOrdering(), [&](IRBuilderBase &builder, Value *seen) {
                         matches = builder.CreateICmpEQ(seen, expected);
                         return builder.CreateSelect(matches, atomic.getNewValOperand(), seen);
                       });
  IRBuilder<> builder(&atomic);
  Value *result = builder.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0);
  return builder.CreateInsertValue(result, matches, 1);
}

Type *accessedType(Instruction &atomic) {
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic))
    return swap->getCompareOperand()->getType();
  return atomic.getAccessType();
}

void lowerAtomic(Instruction &atomic) {
  const uint64_t bytes = atomic.getDataLayout().getTypeStoreSize(accessedType(atomic));
  if (bytes > kWidestAtomicBytes)
    reportError(atomic, "atomic operations on " + Twine(bytes) + " bytes are not supported");
  if (bytes >= kWordBytes || llvm::isa<LoadInst, StoreInst>(atomic))
    return;
  auto *update = dyn_cast<AtomicRMWInst>(&atomic);
  atomic.replaceAllUsesWith(update ? widen(*update) : widen(cast<AtomicCmpXchgInst>(atomic)));
  atomic.eraseFromParent();
}

} // namespace

void lowerAtomics(Module &module, const DeviceOptions &) {
  SmallVector<Instruction *> atomics;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (instruction.isAtomic() && !llvm::isa<FenceInst>(instruction))
        atomics.push_back(&instruction);
  for (Instruction *atomic : atomics)
    lowerAtomic(*atomic);
}

} // namespace vx
