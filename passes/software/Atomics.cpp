// Upstream has no atomics in shared memory, no compare-and-swap, and ignores the ordering bits of
// the atomics that it has. Each missing operation is taken as "replace the old bits with
// update(old)", in which a value that does not change is not written.
//
// In shared memory the warp takes its core's lock, and its lanes load, update and store; in turn,
// where their addresses are the same. Atomic and volatile stores take the lock too, or one could be
// lost in the middle of an update.
//
// In global memory the update must be atomic with the hardware's own, so it lies between lr and sc.
// Upstream has few reservations, and lanes that all try again may take them from each other for
// ever. So all lanes try once, and those that fail go on in turn, under the lock.

#include "passes/Optimize.h"
#include "passes/Primitives.h"
#include "passes/Spaces.h"
#include "passes/notes/Marks.h"
#include "passes/software/Software.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace vx {
namespace {

constexpr unsigned kWidestBits = 64;

bool isUpdate(const Instruction &instruction) {
  return llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

Value *pointerOf(Instruction &access) { return access.getOperand(llvm::isa<StoreInst>(access)); }

Type *valueTypeOf(const Instruction &update) { return update.getOperand(1)->getType(); }

unsigned bitsOf(const Instruction &update) {
  return update.getDataLayout().getTypeSizeInBits(valueTypeOf(update));
}

void lock(IRBuilderBase &builder) { callCollective(builder, "__vx_lock"); }
void unlock(IRBuilderBase &builder) { callCollective(builder, "__vx_unlock"); }

/// Replaces one atomic update with the code that its methods emit.
class Replacement {
public:
  explicit Replacement(Instruction &atomic)
      : atomic(atomic), builder(&atomic), bits(builder.getIntNTy(bitsOf(atomic))),
        pointer(pointerOf(atomic)), old(createVariable(bits)) {}

  void inSharedMemory() {
    inTurn(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), [&] {
      Value *seen = builder.CreateLoad(bits, pointer, /*isVolatile=*/true);
      ifChanged(seen, [&](Value *next) { builder.CreateStore(next, pointer, true); });
    });
    finish();
  }

  void inGlobalMemory() {
    Value *hasFailed = tryWithReservation();
    const auto keepTrying = [&] { repeatWhile([&] { return tryWithReservation(); }); };
    when(hasFailed, [&] { inTurn(builder.getInt64(0), keepTrying); });
    finish();
  }

private:
  AllocaInst *createVariable(Type *type) const {
    BasicBlock &entry = atomic.getFunction()->getEntryBlock();
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  }

  void moveBefore(Instruction &place) {
    builder.SetInsertPoint(&place);
    builder.SetCurrentDebugLocation(atomic.getDebugLoc());
  }

  void when(Value *condition, function_ref<void()> emitBody) {
    Instruction &rest = *builder.GetInsertPoint();
    moveBefore(*SplitBlockAndInsertIfThen(condition, rest.getIterator(), /*Unreachable=*/false));
    emitBody();
    moveBefore(rest);
  }

  /// The body gives the condition.
  void repeatWhile(function_ref<Value *()> emitBody) {
    Instruction &rest = *builder.GetInsertPoint();
    BasicBlock *header = rest.getParent()->splitBasicBlock(&rest, "atomic.loop");
    moveBefore(rest);
    Value *goesOn = emitBody();
    BasicBlock *latch = rest.getParent();
    BasicBlock *exit = latch->splitBasicBlock(&rest, "atomic.done");
    ReplaceInstWithInst(latch->getTerminator(), BranchInst::Create(header, exit, goesOn));
    moveBefore(rest);
  }

  /// Runs the body under the lock. Lanes with the same key take turns, from the lowest.
  void inTurn(Value *key, function_ref<void()> emitBody) {
    Type *word = builder.getInt64Ty();
    CallInst *rivals = builder.CreateCall(
        atomic.getModule()->getOrInsertFunction("__vx_count_earlier_lanes", word, word), key);
    rivals->setConvergent();
    AllocaInst *ahead = createVariable(word);
    builder.CreateStore(rivals, ahead);
    lock(builder);
    repeatWhile([&] {
      Value *count = builder.CreateLoad(word, ahead);
      builder.CreateStore(builder.CreateSub(count, builder.getInt64(1)), ahead);
      when(builder.CreateIsNull(count), emitBody);
      Value *waits = builder.CreateICmpSGT(count, builder.getInt64(0));
      return builder.CreateIsNotNull(createBallot(builder, waits));
    });
    unlock(builder);
  }

  Value *toBits(Value *value) { return builder.CreateBitOrPointerCast(value, bits); }
  Value *fromBits(Value *value) {
    return builder.CreateBitOrPointerCast(value, valueTypeOf(atomic));
  }

  Value *update(Value *seen) {
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic))
      return builder.CreateSelect(builder.CreateICmpEQ(seen, toBits(swap->getCompareOperand())),
                                  toBits(swap->getNewValOperand()), seen);
    auto &change = cast<AtomicRMWInst>(atomic);
    return toBits(buildAtomicRMWValue(change.getOperation(), builder, fromBits(seen),
                                      change.getValOperand()));
  }

  void ifChanged(Value *seen, function_ref<void(Value *next)> emitStore) {
    builder.CreateStore(seen, old);
    Value *next = update(seen);
    when(builder.CreateICmpNE(next, seen), [&] { emitStore(next); });
  }

  Value *createAssembly(StringRef mnemonic, StringRef rest, StringRef constraints,
                        ArrayRef<Value *> operands) {
    const auto types = map_to_vector(operands, [](Value *operand) { return operand->getType(); });
    auto *type = FunctionType::get(builder.getInt64Ty(), types, /*isVarArg=*/false);
    const StringRef width = bits->getBitWidth() == kWidestBits ? ".d " : ".w ";
    const std::string text = (mnemonic + width + rest).str();
    return builder.CreateCall(InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true),
                              operands);
  }

  /// Gives whether it has to be tried again.
  Value *tryWithReservation() {
    Type *word = builder.getInt64Ty();
    AllocaInst *failure = createVariable(word);
    builder.CreateStore(builder.getInt64(0), failure);
    Value *seen = createAssembly("lr", "$0, ($1)", "=r,r,~{memory}", pointer);
    ifChanged(builder.CreateTrunc(seen, bits), [&](Value *next) {
      Value *operands[] = {builder.CreateSExt(next, word), pointer};
      builder.CreateStore(createAssembly("sc", "$0, $1, ($2)", "=r,r,r,~{memory}", operands),
                          failure);
    });
    return builder.CreateIsNotNull(builder.CreateLoad(word, failure));
  }

  void finish() {
    Value *seen = builder.CreateLoad(bits, old);
    Value *result = fromBits(seen);
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
      Value *matched = builder.CreateICmpEQ(seen, toBits(swap->getCompareOperand()));
      result = builder.CreateInsertValue(PoisonValue::get(swap->getType()), result, 0);
      result = builder.CreateInsertValue(result, matched, 1);
    }
    atomic.replaceAllUsesWith(result);
    atomic.eraseFromParent();
  }

  Instruction &atomic;
  IRBuilder<> builder;
  IntegerType *bits;
  Value *pointer;
  AllocaInst *old;
};

void orderWithFences(Instruction &update) {
  const AtomicOrdering ordering = orderingOfUpdate(update);
  if (isReleaseOrStronger(ordering))
    IRBuilder<>(&update).CreateFence(AtomicOrdering::Release);
  if (isAcquireOrStronger(ordering))
    IRBuilder<>(update.getNextNode()).CreateFence(AtomicOrdering::Acquire);
}

/// Gives the access itself if it is known to be in shared memory. Otherwise a test at run time
/// chooses between it and a copy for that case, which this gives.
Instruction &sharedCaseOf(Instruction &access) {
  if (const Spaces spaces = spacesOf(*pointerOf(access)); !spaces.mayBeGlobal && !spaces.mayBeStack)
    return access;
  IRBuilder<> builder(&access);
  Value *isShared = builder.CreateIntrinsic(Intrinsic::nvvm_isspacep_shared, pointerOf(access));
  Instruction *ifShared = nullptr;
  Instruction *otherwise = nullptr;
  SplitBlockAndInsertIfThenElse(isShared, access.getIterator(), &ifShared, &otherwise);
  Instruction *copy = access.clone();
  copy->insertBefore(ifShared->getIterator());
  if (!access.use_empty()) {
    PHINode *result = PHINode::Create(access.getType(), 2, "", access.getIterator());
    access.replaceAllUsesWith(result);
    result->addIncoming(copy, ifShared->getParent());
    result->addIncoming(&access, otherwise->getParent());
  }
  access.moveBefore(otherwise->getIterator());
  return *copy;
}

bool mayOverlapInSharedMemory(const Spaces &one, const Spaces &other) {
  return any_of(one.sharedVariables, [&](const GlobalVariable *variable) {
    return any_of(other.sharedVariables, [&](const GlobalVariable *otherVariable) {
      return !variable || !otherVariable || variable == otherVariable;
    });
  });
}

void emulateInSharedMemory(Module &module) {
  Spaces updated;
  const auto updates = findInstructions(module, [](Instruction &instruction) {
    return isUpdate(instruction) && bitsOf(instruction) <= kWidestBits &&
           spacesOf(*pointerOf(instruction)).mayBeShared();
  });
  for (Instruction *update : updates)
    updated.sharedVariables.insert_range(spacesOf(*pointerOf(*update)).sharedVariables);
  const auto stores = findInstructions(module, [&](Instruction &instruction) {
    const auto *store = dyn_cast<StoreInst>(&instruction);
    return store && !store->isSimple() &&
           mayOverlapInSharedMemory(spacesOf(*store->getPointerOperand()), updated);
  });

  for (Instruction *update : updates)
    Replacement(sharedCaseOf(*update)).inSharedMemory();
  for (Instruction *store : stores) {
    Instruction &shared = sharedCaseOf(*store);
    IRBuilder<> builder(&shared);
    lock(builder);
    builder.SetInsertPoint(shared.getNextNode());
    unlock(builder);
  }
}

bool needsReservation(const Instruction &instruction) {
  using enum AtomicRMWInst::BinOp;
  const auto *change = dyn_cast<AtomicRMWInst>(&instruction);
  const bool isInHardware =
      change &&
      is_contained({Xchg, Add, Sub, And, Or, Xor, Max, Min, UMax, UMin}, change->getOperation());
  return isUpdate(instruction) && !isInHardware && bitsOf(instruction) <= kWidestBits;
}

} // namespace

void emulateAtomics(Module &module, const DeviceOptions &options) {
  if (options.features.has(isa::Feature::SharedAtomics) &&
      options.features.has(isa::Feature::CompareAndSwap))
    return;
  SetVector<Function *> changed;
  for (Instruction *update : findInstructions(module, isUpdate)) {
    orderWithFences(*update);
    changed.insert(update->getFunction());
  }
  // Shared memory comes first, since under the lock a byte needs no word around it.
  emulateInSharedMemory(module);
  lowerAtomics(module, options);
  for (Instruction *update : findInstructions(module, needsReservation))
    Replacement(*update).inGlobalMemory();
  for (Function *function : changed)
    runLlvmPasses(*function, "mem2reg");
}

} // namespace vx
