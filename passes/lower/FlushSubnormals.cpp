// -ftz=true: a subnormal float counts as zero, as an operand and as a result. RISC-V has no such
// mode, so each is flushed by instructions of its own.
//
// The places are marked early, while the program's arithmetic can still be told from that of the
// library and of inline PTX. The marks become code late, when most have proved to follow another,
// and when it is known which products will be fused and so never rounded.

#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

/// Followed by the number of elements.
constexpr StringLiteral kMarkPrefix = "__vx_flush.";

/// Parts of the names of the intrinsics and library functions that only move or inspect bits.
constexpr StringLiteral kBitwiseFunctions[] = {"llvm.nvvm.", "llvm.is.fpclass", "_as_", "copysign",
                                               "signbit",    "nextafter",       "half", "bfloat"};

bool computes(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return llvm::isa<BinaryOperator, UnaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction);
  const StringRef name = call->getCalledOperand()->getName();
  return (name.starts_with("llvm.") || name.starts_with("__nv_")) &&
         none_of(kBitwiseFunctions, [&](StringRef part) { return name.contains(part); });
}

bool isFloat(const Value *value) { return value->getType()->getScalarType()->isFloatTy(); }

CallInst *createMark(Value *value, Instruction &before) {
  Type *type = value->getType();
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const std::string name = (kMarkPrefix + Twine(vector ? vector->getNumElements() : 0)).str();
  auto *mark =
      cast<Function>(before.getModule()->getOrInsertFunction(name, type, type).getCallee());
  mark->setDoesNotAccessMemory();
  mark->setDoesNotThrow();
  mark->setWillReturn();
  mark->setSpeculatable();
  return IRBuilder<>(&before).CreateCall(mark, value);
}

void markOperation(Instruction &operation) {
  for (Use &operand : operation.operands())
    if (isFloat(operand))
      operand.set(createMark(operand, operation));
  if (!isFloat(&operation) || llvm::isa<FPExtInst>(operation))
    return;
  CallInst *result = createMark(&operation, *operation.getNextNode());
  operation.replaceUsesWithIf(result, [&](const Use &use) { return use.getUser() != result; });
}

bool isMark(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(kMarkPrefix);
}

bool mayFuse(const Value *value, std::initializer_list<unsigned> opcodes) {
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && is_contained(opcodes, operation->getOpcode()) &&
         operation->hasAllowContract();
}

void expand(CallInst &mark) {
  Value *value = mark.getArgOperand(0);
  if (mayFuse(value, {Instruction::FMul}))
    mark.replaceUsesWithIf(value, [](const Use &use) {
      return mayFuse(use.getUser(), {Instruction::FAdd, Instruction::FSub});
    });

  IRBuilder<> builder(&mark);
  Type *type = mark.getType();
  Value *smallestNormal =
      ConstantFP::get(type, APFloat::getSmallestNormalized(APFloat::IEEEsingle()));
  Value *isTiny =
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, value), smallestNormal);
  Value *zero = builder.CreateCopySign(ConstantFP::getZero(type), value);
  mark.replaceAllUsesWith(builder.CreateSelect(isTiny, zero, value));
  mark.eraseFromParent();
}

} // namespace

void markFlushes(Module &module, const DeviceOptions &) {
  SmallVector<Instruction *> operations;
  for (Function &function : module)
    if (function.getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getPreserveSign())
      for (Instruction &instruction : instructions(function))
        if (computes(instruction))
          operations.push_back(&instruction);
  for (Instruction *operation : operations)
    markOperation(*operation);
}

void expandFlushes(Module &module, const DeviceOptions &) {
  SmallVector<CallInst *> marks;
  for (Function &function : module)
    if (function.getName().starts_with(kMarkPrefix))
      for (User *user : function.users())
        marks.push_back(cast<CallInst>(user));

  erase_if(marks, [](CallInst *mark) {
    if (!isMark(mark->getArgOperand(0)))
      return false;
    mark->replaceAllUsesWith(mark->getArgOperand(0));
    mark->eraseFromParent();
    return true;
  });
  for (CallInst *mark : marks)
    expand(*mark);
}

} // namespace vx
