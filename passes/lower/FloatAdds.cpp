// Vortex has no atomic addition of floats, so each becomes a compare-and-swap loop. In a plain
// loop, a warp that adds to one address goes round once for each lane. Here the lanes that fail ask
// the device library what each will find once those before it have added theirs. Lanes perform
// atomics in order, so all then succeed in one round. A wrong guess only fails the swap again.
//
//   if (!swap(expected)) {
//     asks = at most one lane succeeded
//     do
//       if (asks) { expected = guess(expected); asks = that changed some lane's }
//     while (!swap(expected));
//   }

#include "passes/Passes.h"
#include "passes/Primitives.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

struct Attempt {
  Value *seen;
  Value *succeeded;
};

class Expansion {
public:
  explicit Expansion(AtomicRMWInst &add)
      : add(add), builder(&add), bits(builder.getIntNTy(add.getType()->getPrimitiveSizeInBits())) {}

  void run() {
    BasicBlock *start = add.getParent();
    Value *loaded = builder.CreateAlignedLoad(bits, add.getPointerOperand(), add.getAlign());
    const Attempt first = attempt(loaded);
    Value *winners = createBallot(builder, first.succeeded);
    BasicBlock *done = start->splitBasicBlock(&add, "add.done");
    start->getTerminator()->eraseFromParent();
    const auto newBlock = [&](StringRef name) {
      return BasicBlock::Create(add.getContext(), name, start->getParent(), done);
    };
    BasicBlock *collided = newBlock("add.collided");
    BasicBlock *loop = newBlock("add.loop");
    BasicBlock *guess = newBlock("add.guess");
    BasicBlock *retry = newBlock("add.retry");
    builder.SetInsertPoint(start);
    builder.CreateCondBr(first.succeeded, done, collided);

    builder.SetInsertPoint(collided);
    Value *laterWinners =
        builder.CreateAnd(winners, builder.CreateSub(winners, builder.getInt64(1)));
    Value *isCrowd = builder.CreateZExt(builder.CreateIsNull(laterWinners), builder.getInt64Ty());
    builder.CreateBr(loop);

    builder.SetInsertPoint(loop);
    PHINode *seen = merge(first.seen, collided, first.seen, retry);
    PHINode *asks = merge(isCrowd, collided, isCrowd, retry);
    builder.CreateCondBr(builder.CreateIsNotNull(asks), guess, retry);

    builder.SetInsertPoint(guess);
    Value *guessed = callGuess(seen);
    Value *helped = createBallot(builder, builder.CreateICmpNE(guessed, seen));
    builder.CreateBr(retry);

    builder.SetInsertPoint(retry);
    asks->setIncomingValueForBlock(retry, merge(asks, loop, helped, guess));
    const Attempt next = attempt(merge(seen, loop, guessed, guess));
    seen->setIncomingValueForBlock(retry, next.seen);
    builder.CreateCondBr(next.succeeded, done, loop);

    builder.SetInsertPoint(&add);
    Value *old = merge(first.seen, start, next.seen, retry);
    add.replaceAllUsesWith(builder.CreateBitCast(old, add.getType()));
    add.eraseFromParent();
  }

private:
  Attempt attempt(Value *expected) {
    Value *sum =
        builder.CreateFAdd(builder.CreateBitCast(expected, add.getType()), add.getValOperand());
    AtomicCmpXchgInst *swap = builder.CreateAtomicCmpXchg(
        add.getPointerOperand(), expected, builder.CreateBitCast(sum, bits), add.getAlign(),
        add.getOrdering(), AtomicCmpXchgInst::getStrongestFailureOrdering(add.getOrdering()),
        add.getSyncScopeID());
    swap->setVolatile(add.isVolatile());
    swap->setAAMetadata(add.getAAMetadata());
    return {builder.CreateExtractValue(swap, 0), builder.CreateExtractValue(swap, 1)};
  }

  Value *callGuess(Value *seen) {
    Value *pointer = builder.CreateAddrSpaceCast(add.getPointerOperand(), builder.getPtrTy());
    Value *address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
    const FunctionCallee guess = add.getModule()->getOrInsertFunction(
        add.getType()->isFloatTy() ? "__vx_guess_float" : "__vx_guess_double", bits,
        address->getType(), bits, add.getType());
    CallInst *call = builder.CreateCall(guess, {address, seen, add.getValOperand()});
    call->setConvergent();
    return call;
  }

  PHINode *merge(Value *one, BasicBlock *from, Value *other, BasicBlock *otherFrom) {
    PHINode *phi = builder.CreatePHI(one->getType(), 2);
    phi->addIncoming(one, from);
    phi->addIncoming(other, otherFrom);
    return phi;
  }

  AtomicRMWInst &add;
  IRBuilder<> builder;
  Type *bits;
};

} // namespace

void expandFloatAdds(Module &module, const DeviceOptions &options) {
  if (!options.features.has(isa::Feature::CompareAndSwap))
    return;
  SmallVector<AtomicRMWInst *> adds;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *add = dyn_cast<AtomicRMWInst>(&instruction);
          add && add->getOperation() == AtomicRMWInst::FAdd &&
          (add->getType()->isFloatTy() || add->getType()->isDoubleTy()))
        adds.push_back(add);
  for (AtomicRMWInst *add : adds)
    Expansion(*add).run();
}

} // namespace vx
