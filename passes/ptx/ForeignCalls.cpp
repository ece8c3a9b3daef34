// PTX passes a float, a pointer or a bool as so many bits, and a struct as an array. RISC-V's
// convention goes by the type. So a call between PTX and other code is made again in the callee's
// types, with each value passing through memory.

#include "passes/Attributes.h"
#include "passes/ptx/Modules.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx::ptx {
namespace {

Value *convert(IRBuilderBase &builder, Value *value, Type *type, bool isSigned) {
  Type *from = value->getType();
  if (from->isIntegerTy() && type->isIntegerTy())
    return builder.CreateIntCast(value, type, isSigned);
  if (from->isPointerTy() && type->isPointerTy())
    return builder.CreateAddrSpaceCast(value, type);
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  Type *larger = layout.getTypeAllocSize(from) > layout.getTypeAllocSize(type) ? from : type;
  auto *slot = new AllocaInst(larger, 0, nullptr,
                              std::max(layout.getABITypeAlign(from), layout.getABITypeAlign(type)),
                              "", builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
  builder.CreateStore(value, slot);
  return builder.CreateLoad(type, slot);
}

void refit(CallInst &call, Function &callee) {
  const bool lacksResult = callee.getReturnType()->isVoidTy() && !call.getType()->isVoidTy();
  if (call.arg_size() != callee.arg_size() || lacksResult)
    return;
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  for (const Argument &parameter : callee.args()) {
    const unsigned index = parameter.getArgNo();
    Value *argument = call.getArgOperand(index);
    // A vector is an array to PTX.
    if (call.getAttributes().getParamByValType(index) && !parameter.hasByValAttr())
      argument = builder.CreateAlignedLoad(parameter.getType(), argument, Align());
    arguments.push_back(convert(builder, argument, parameter.getType(),
                                call.getAttributes().hasParamAttr(index, Attribute::SExt)));
  }
  CallInst *fitting = builder.CreateCall(&callee, arguments);
  fitting->setAttributes(callee.getAttributes().removeFnAttributes(call.getContext()));
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(
        convert(builder, fitting, call.getType(), callee.hasRetAttribute(Attribute::SExt)));
  call.eraseFromParent();
}

} // namespace

void refitCalls(Module &module) {
  for (Function &callee : module) {
    for (Use &use : make_early_inc_range(callee.uses())) {
      auto *call = dyn_cast<CallInst>(use.getUser());
      if (call && call->isCallee(&use) && call->getFunctionType() != callee.getFunctionType() &&
          (call->hasFnAttr(kPtxTypesAttribute) || callee.hasFnAttribute(kPtxTypesAttribute)))
        refit(*call, callee);
    }
  }
}

} // namespace vx::ptx
