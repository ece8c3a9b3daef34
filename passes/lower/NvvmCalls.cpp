// Lowers NVVM's intrinsics by name: llvm.nvvm.a.b.c is the library's __vx_nvvm_a_b_c. So a new
// lowering is a C++ function in runtime/device, and nothing here changes.
//
// C++ cannot spell all of an intrinsic's types, so arguments and results are converted: integers
// are resized, pointers change address space, and other values of one size keep their bits.

#include "passes/Attributes.h"
#include "passes/DeviceCompiler.h"
#include "passes/Diagnostics.h"
#include "passes/lower/Library.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr unsigned kClaimedArchitecture = 80;

const Function *findLowering(const Function &intrinsic, const Module &library) {
  SmallVector<StringRef, 2> names{intrinsic.getName()};
  if (intrinsic.getIntrinsicID() != Intrinsic::not_intrinsic)
    names.push_back(Intrinsic::getBaseName(intrinsic.getIntrinsicID()));
  for (StringRef name : names) {
    if (!name.consume_front("llvm."))
      continue;
    std::string lowering = "__vx_" + name.str();
    replace(lowering, '.', '_');
    if (const Function *function = library.getFunction(lowering))
      return function;
  }
  return nullptr;
}

void flatten(IRBuilderBase &builder, Value *value, SmallVectorImpl<Value *> &members) {
  Type *type = value->getType();
  if (!type->isAggregateType()) {
    members.push_back(value);
    return;
  }
  const unsigned count =
      type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  for (unsigned i = 0; i < count; ++i)
    flatten(builder, builder.CreateExtractValue(value, i), members);
}

/// Null if there is no sensible conversion.
Value *convert(IRBuilderBase &builder, Value *value, Type *type) {
  Type *from = value->getType();
  if (from == type)
    return value;
  if (from->isIntegerTy() && type->isIntegerTy())
    return builder.CreateZExtOrTrunc(value, type);
  if (from->isPointerTy() && type->isPointerTy())
    return builder.CreateAddrSpaceCast(value, type);
  if (CastInst::isBitCastable(from, type))
    return builder.CreateBitCast(value, type);
  if (!from->isAggregateType() || !type->isStructTy())
    return nullptr;

  SmallVector<Value *> members;
  flatten(builder, value, members);
  if (members.size() != type->getStructNumElements())
    return nullptr;
  Value *result = PoisonValue::get(type);
  for (const auto [index, member] : enumerate(members)) {
    Value *converted = convert(builder, member, type->getStructElementType(index));
    if (!converted)
      return nullptr;
    result = builder.CreateInsertValue(result, converted, index);
  }
  return result;
}

/// Returns false if the two signatures do not correspond.
bool callInstead(CallInst &call, const Function &lowering) {
  if (lowering.arg_size() != call.arg_size())
    return false;
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  for (const auto [argument, parameter] : zip(call.args(), lowering.args()))
    arguments.push_back(convert(builder, argument, parameter.getType()));
  if (is_contained(arguments, nullptr))
    return false;

  const FunctionCallee callee = call.getModule()->getOrInsertFunction(
      lowering.getName(), lowering.getFunctionType(), lowering.getAttributes());
  Value *result = builder.CreateCall(callee, arguments);
  if (!call.getType()->isVoidTy()) {
    result = convert(builder, result, call.getType());
    if (!result)
      return false;
    call.replaceAllUsesWith(result);
  }
  call.eraseFromParent();
  return true;
}

/// Code asks about the target with __nvvm_reflect("NAME"). Whatever else it asks about is off.
void foldReflection(CallInst &call) {
  StringRef question;
  getConstantStringInfo(call.getArgOperand(0)->stripPointerCasts(), question);
  const uint64_t architecture = call.getFunction()->getFnAttributeAsParsedInteger(
      kArchitectureAttribute, kClaimedArchitecture);
  const uint64_t answer = question == "__CUDA_ARCH" ? 10 * architecture : 0;
  call.replaceAllUsesWith(ConstantInt::get(call.getType(), answer));
  call.eraseFromParent();
}

} // namespace

void lowerNvvmCall(CallInst &call, const Module &library) {
  const Function &intrinsic = *call.getCalledFunction();
  if (intrinsic.getName() == "llvm.nvvm.reflect" || intrinsic.getName() == "__nvvm_reflect") {
    foldReflection(call);
    return;
  }
  const Function *lowering = findLowering(intrinsic, library);
  if (lowering && !callInstead(call, *lowering))
    reportError(call, "internal error: the device library's " + lowering->getName() +
                          " does not fit " + intrinsic.getName());
}

} // namespace vx
