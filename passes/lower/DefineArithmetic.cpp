// Gives a GPU's meaning to arithmetic that C++ and LLVM leave undefined, and on which real programs
// rely all the same. It runs before the optimiser, which would otherwise exploit the gaps.
//
// - Conversions to integers saturate, at 32 bits or more; narrower results are then truncated. NaN
//   gives 0 from float to 32 bits, and only the top bit otherwise.
// - A shift by the whole width or more shifts everything out.

#include "passes/Attributes.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

namespace vx {
namespace {

bool isSaturation(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call &&
         is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call->getIntrinsicID());
}

bool isCast(const Instruction &instruction) {
  return llvm::isa<FPToSIInst, FPToUIInst>(instruction) ||
         (isSaturation(instruction) &&
          instruction.getFunction()->hasFnAttribute(kSaturatingCastsAttribute));
}

bool isToSigned(const Instruction &conversion) {
  const auto *call = dyn_cast<IntrinsicInst>(&conversion);
  return call ? call->getIntrinsicID() == Intrinsic::fptosi_sat : llvm::isa<FPToSIInst>(conversion);
}

Value *saturate(IRBuilderBase &builder, Instruction &conversion, bool nanAsOnGpu) {
  Value *source = conversion.getOperand(0);
  const unsigned bits = std::max(conversion.getType()->getScalarSizeInBits(), 32U);
  Type *wide = conversion.getType()->getWithNewBitWidth(bits);
  const auto id = isToSigned(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  Value *result = builder.CreateIntrinsic(wide, id, source);
  if (nanAsOnGpu && (bits == 64 || source->getType()->getScalarType()->isDoubleTy())) {
    Value *topBit = ConstantInt::get(wide, APInt::getSignMask(bits));
    result = builder.CreateSelect(builder.CreateFCmpUNO(source, source), topBit, result);
  }
  return builder.CreateTrunc(result, conversion.getType());
}

/// For these the code generator would call a helper, whereas a plain conversion becomes IR.
Value *expandWideSaturation(IRBuilderBase &builder, Instruction &conversion) {
  const bool isSigned = isToSigned(conversion);
  Value *source = conversion.getOperand(0);
  Type *type = conversion.getType();
  const unsigned bits = type->getScalarSizeInBits();
  const APInt least = isSigned ? APInt::getSignMask(bits) : APInt::getZero(bits);
  const double limit = std::ldexp(1.0, bits - isSigned);

  Value *isHigh = builder.CreateFCmpOGE(source, ConstantFP::get(source->getType(), limit));
  Value *isLow =
      builder.CreateFCmpOLE(source, ConstantFP::get(source->getType(), isSigned ? -limit : 0));
  Value *result =
      isSigned ? builder.CreateFPToSI(source, type) : builder.CreateFPToUI(source, type);
  result = builder.CreateSelect(isHigh, ConstantInt::get(type, ~least), result);
  result = builder.CreateSelect(isLow, ConstantInt::get(type, least), result);
  return builder.CreateSelect(builder.CreateFCmpUNO(source, source), Constant::getNullValue(type),
                              result);
}

Value *clampShift(IRBuilderBase &builder, BinaryOperator &shift) {
  Type *type = shift.getType();
  Value *value = shift.getOperand(0);
  Value *amount = shift.getOperand(1);
  Value *longest = ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  if (shift.getOpcode() == Instruction::AShr)
    return builder.CreateAShr(value,
                              builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, longest));
  return builder.CreateSelect(builder.CreateICmpULE(amount, longest),
                              builder.CreateBinOp(shift.getOpcode(), value, amount),
                              Constant::getNullValue(type));
}

bool mayShiftAllOut(const Instruction &instruction) {
  if (!instruction.isShift())
    return false;
  const auto *amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
  return !amount || amount->uge(instruction.getType()->getScalarSizeInBits());
}

/// Null if the instruction can stay.
Value *define(Instruction &instruction, bool isUserCode) {
  IRBuilder<> builder(&instruction);
  // A GPU has no instruction for wider integers, and so gives them no meaning of its own.
  if (instruction.getType()->getScalarSizeInBits() > 64)
    return isSaturation(instruction) ? expandWideSaturation(builder, instruction) : nullptr;
  if (isCast(instruction))
    return saturate(builder, instruction, isUserCode);
  if (isUserCode && mayShiftAllOut(instruction))
    return clampShift(builder, cast<BinaryOperator>(instruction));
  return nullptr;
}

} // namespace

void defineArithmetic(Module &module, const DeviceOptions &) {
  for (Function &function : module) {
    const bool isUserCode = !function.hasFnAttribute(kFromLibrary);
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (Value *defined = define(instruction, isUserCode)) {
        instruction.replaceAllUsesWith(defined);
        instruction.eraseFromParent();
      }
    }
  }
}

} // namespace vx
