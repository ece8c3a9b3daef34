// Turns the mathematics that RISC-V has no instruction for into calls to the device library. The
// code generator would call a C library instead, and too late for the callee to be linked in.

#include "passes/lower/Library.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr std::pair<Intrinsic::ID, StringLiteral> kLibraryFunctions[] = {
    {Intrinsic::acos, "acos"},   {Intrinsic::asin, "asin"},   {Intrinsic::atan, "atan"},
    {Intrinsic::atan2, "atan2"}, {Intrinsic::cos, "cos"},     {Intrinsic::cosh, "cosh"},
    {Intrinsic::exp, "exp"},     {Intrinsic::exp10, "exp10"}, {Intrinsic::exp2, "exp2"},
    {Intrinsic::ldexp, "ldexp"}, {Intrinsic::log, "log"},     {Intrinsic::log10, "log10"},
    {Intrinsic::log2, "log2"},   {Intrinsic::pow, "pow"},     {Intrinsic::powi, "powi"},
    {Intrinsic::sin, "sin"},     {Intrinsic::sinh, "sinh"},   {Intrinsic::tan, "tan"},
    {Intrinsic::tanh, "tanh"},
};

/// Library functions that give a second result through a pointer.
constexpr std::pair<Intrinsic::ID, StringLiteral> kTwoResultFunctions[] = {
    {Intrinsic::frexp, "frexp"}, {Intrinsic::modf, "modf"}};

/// The library has float and double; the half types are computed in float.
Type *computationType(Type *type) {
  return type->isDoubleTy() ? type : Type::getFloatTy(type->getContext());
}

Value *callLibrary(IRBuilderBase &builder, StringRef name, Type *type, ArrayRef<Value *> operands) {
  Type *wide = computationType(type);
  SmallVector<Value *> arguments;
  SmallVector<Type *> types;
  for (Value *operand : operands) {
    arguments.push_back(operand->getType() == type ? builder.CreateFPExt(operand, wide) : operand);
    types.push_back(arguments.back()->getType());
  }
  Module &module = *builder.GetInsertBlock()->getModule();
  const std::string symbol = ("__nv_" + name + (wide->isFloatTy() ? "f" : "")).str();
  const FunctionCallee callee =
      module.getOrInsertFunction(symbol, FunctionType::get(wide, types, /*isVarArg=*/false));
  return builder.CreateFPTrunc(builder.CreateCall(callee, arguments), type);
}

Value *callPerElement(IRBuilderBase &builder, StringRef name, Type *type,
                      ArrayRef<Value *> operands) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return callLibrary(builder, name, type, operands);
  Value *result = PoisonValue::get(vector);
  for (unsigned i = 0; i < vector->getNumElements(); ++i) {
    SmallVector<Value *> elements;
    for (Value *operand : operands)
      elements.push_back(operand->getType()->isVectorTy() ? builder.CreateExtractElement(operand, i)
                                                          : operand);
    Value *element = callLibrary(builder, name, vector->getElementType(), elements);
    result = builder.CreateInsertElement(result, element, i);
  }
  return result;
}

Value *pairOf(IRBuilderBase &builder, const CallBase &call, Value *first, Value *second) {
  Value *result = builder.CreateInsertValue(PoisonValue::get(call.getType()), first, 0);
  return builder.CreateInsertValue(result, second, 1);
}

Value *callWithTwoResults(IRBuilderBase &builder, StringRef name, IntrinsicInst &call) {
  Value *operand = call.getArgOperand(0);
  Type *secondType = call.getType()->getStructElementType(1);
  IRBuilder<> entry(&*call.getFunction()->getEntryBlock().getFirstInsertionPt());
  Value *slot = entry.CreateAlloca(secondType);
  Value *first = callLibrary(builder, name, operand->getType(), {operand, slot});
  return pairOf(builder, call, first, builder.CreateLoad(secondType, slot));
}

/// Null if the code generator can do it alone.
Value *lowerIntrinsic(IRBuilderBase &builder, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  // The two differ only in an exception flag.
  if (id == Intrinsic::nearbyint)
    return builder.CreateUnaryIntrinsic(Intrinsic::rint, call.getArgOperand(0));
  if (id == Intrinsic::sincos) {
    Value *angle = call.getArgOperand(0);
    return pairOf(builder, call, callPerElement(builder, "sin", angle->getType(), angle),
                  callPerElement(builder, "cos", angle->getType(), angle));
  }
  for (const auto &[candidate, name] : kLibraryFunctions)
    if (id == candidate)
      return callPerElement(builder, name, call.getType(), SmallVector<Value *>(call.args()));
  for (const auto &[candidate, name] : kTwoResultFunctions) {
    if (id != candidate)
      continue;
    Type *type = call.getArgOperand(0)->getType();
    return type == computationType(type) ? callWithTwoResults(builder, name, call) : nullptr;
  }
  return nullptr;
}

} // namespace

void lowerMathCall(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  Value *result = nullptr;
  if (instruction.getOpcode() == Instruction::FRem)
    result = callPerElement(builder, "fmod", instruction.getType(),
                            SmallVector<Value *>(instruction.operand_values()));
  else if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    result = lowerIntrinsic(builder, *call);
  if (!result)
    return;
  instruction.replaceAllUsesWith(result);
  instruction.eraseFromParent();
}

} // namespace vx
