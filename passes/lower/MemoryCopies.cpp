// Turns every block copy and fill into loads and stores, as wide as the alignment allows. Left to
// itself the code generator would call memcpy, also for a struct passed by value, and too late for
// the callee to be linked in.

#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace vx {
namespace {

constexpr Align kWidestAccess = Align::Constant<8>();
constexpr uint64_t kMaxUnrolledAccesses = 16;

/// The caller makes the copy that `byval` stands for.
void copyByValueArguments(CallBase &call) {
  for (Use &argument : call.args()) {
    const unsigned index = call.getArgOperandNo(&argument);
    if (!call.isByValArgument(index))
      continue;
    Type *type = call.getParamByValType(index);
    const Align alignment =
        call.getDataLayout().getValueOrABITypeAlignment(call.getParamAlign(index), type);
    IRBuilder<> builder(&*call.getFunction()->getEntryBlock().getFirstInsertionPt());
    AllocaInst *copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(alignment, copy->getAlign()));

    builder.SetInsertPoint(&call);
    builder.CreateLifetimeStart(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), argument, alignment,
                         call.getDataLayout().getTypeAllocSize(type));
    argument.set(builder.CreateAddrSpaceCast(copy, argument->getType()));
    builder.SetInsertPoint(call.getNextNode());
    builder.CreateLifetimeEnd(copy);
    call.removeParamAttr(index, Attribute::ByVal);
    cast<CallInst>(call).setTailCall(false);
  }
}

class Expander {
public:
  explicit Expander(MemIntrinsic &operation) : operation(operation), builder(&operation) {
    Value *source = llvm::isa<MemTransferInst>(operation) ? operation.getArgOperand(1) : nullptr;
    width = std::min(kWidestAccess, alignmentOf(operation.getRawDest(), operation.getDestAlign()));
    if (source)
      width = std::min(width, alignmentOf(source, operation.getParamAlign(1)));
    length = builder.CreateZExtOrTrunc(operation.getLength(), builder.getInt64Ty());
  }

  void run() {
    if (auto *move = dyn_cast<MemMoveInst>(&operation))
      expandMove(*move);
    else
      expandForwards();
    operation.eraseFromParent();
  }

private:
  Align alignmentOf(Value *pointer, MaybeAlign stated) const {
    return std::max(stated.valueOrOne(), getKnownAlignment(pointer, operation.getDataLayout()));
  }

  void transfer(Value *offset, Align bytes) {
    IntegerType *type = builder.getIntNTy(bytes.value() * 8);
    Value *source = operation.getArgOperand(1);
    Value *value = nullptr;
    if (llvm::isa<MemTransferInst>(operation)) {
      LoadInst *load = builder.CreateAlignedLoad(type, builder.CreatePtrAdd(source, offset), bytes,
                                                 operation.isVolatile());
      load->copyMetadata(operation, LLVMContext::MD_alias_scope);
      value = load;
    } else {
      const APInt everyByte = APInt::getSplat(type->getBitWidth(), APInt(8, 1));
      value = builder.CreateMul(builder.CreateZExt(source, type), builder.getInt(everyByte));
    }
    builder
        .CreateAlignedStore(value, builder.CreatePtrAdd(operation.getRawDest(), offset), bytes,
                            operation.isVolatile())
        ->copyMetadata(operation, LLVMContext::MD_alias_scope);
  }

  /// Emits body(i) for each i below `count`, unrolled if that is small and constant.
  void repeat(Value *count, function_ref<void(Value *)> body) {
    builder.SetInsertPoint(&operation);
    auto *known = dyn_cast<ConstantInt>(count);
    if (known && known->getZExtValue() <= kMaxUnrolledAccesses) {
      for (uint64_t i = 0; i < known->getZExtValue(); ++i)
        body(builder.getInt64(i));
      return;
    }
    Instruction *place = &operation;
    if (!known)
      place = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), place, false);
    const auto [inside, index] = SplitBlockAndInsertSimpleForLoop(count, place->getIterator());
    builder.SetInsertPoint(inside);
    body(index);
    builder.SetInsertPoint(&operation);
  }

  void expandForwards() {
    const uint64_t shift = Log2(width);
    repeat(builder.CreateLShr(length, shift),
           [&](Value *index) { transfer(builder.CreateShl(index, shift), width); });
    if (shift == 0)
      return;
    Value *rest = builder.CreateAnd(length, width.value() - 1);
    Value *done = builder.CreateSub(length, rest);
    repeat(rest, [&](Value *index) { transfer(builder.CreateAdd(done, index), Align(1)); });
  }

  /// One loop serves both directions, so that lanes which differ in direction stay together.
  void expandMove(MemMoveInst &move) {
    auto *known = dyn_cast<ConstantInt>(length);
    const Align step = known ? commonAlignment(width, known->getZExtValue()) : Align(1);
    Value *forwards =
        builder.CreateICmpULT(builder.CreateAddrSpaceCast(move.getRawDest(), builder.getPtrTy()),
                              builder.CreateAddrSpaceCast(move.getRawSource(), builder.getPtrTy()));
    Value *last = builder.CreateSub(length, builder.getInt64(step.value()));
    repeat(builder.CreateLShr(length, Log2(step)), [&](Value *index) {
      Value *offset = builder.CreateShl(index, Log2(step));
      transfer(builder.CreateSelect(forwards, offset, builder.CreateSub(last, offset)), step);
    });
  }

  MemIntrinsic &operation;
  IRBuilder<> builder;
  Align width;
  Value *length;
};

template <class Kind> SmallVector<Kind *> collect(Module &module) {
  SmallVector<Kind *> found;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *match = dyn_cast<Kind>(&instruction))
        found.push_back(match);
  return found;
}

} // namespace

void lowerMemoryCopies(Module &module, const DeviceOptions &) {
  for (CallBase *call : collect<CallBase>(module))
    copyByValueArguments(*call);
  for (Function &function : module) {
    for (Argument &argument : function.args()) {
      if (!argument.hasByValAttr())
        continue;
      argument.removeAttr(Attribute::ByVal);
      // The function's summary left out what it does to its own copy.
      function.removeFnAttr(Attribute::Memory);
    }
  }
  for (MemIntrinsic *operation : collect<MemIntrinsic>(module))
    Expander(*operation).run();
}

} // namespace vx
