// NVPTX returns a struct of any size as one value, which LLVM takes apart into all its elements.
// For thousands of them that takes minutes. So a large result goes through memory instead: the
// caller passes a place for it, as a new first argument.

#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

/// No function of the device library returns more, so none changes.
constexpr uint64_t kMaxResultInRegisters = 256;

bool isLarge(Type *type, const DataLayout &layout) {
  return type->isAggregateType() && layout.getTypeAllocSize(type) > kMaxResultInRegisters;
}

FunctionType *withResultParameter(const FunctionType &type) {
  SmallVector<Type *> parameters{PointerType::getUnqual(type.getContext())};
  append_range(parameters, type.params());
  return FunctionType::get(Type::getVoidTy(type.getContext()), parameters, type.isVarArg());
}

AttributeList withResultParameter(LLVMContext &context, AttributeList attributes,
                                  unsigned parameterCount) {
  SmallVector<AttributeSet> parameters{AttributeSet().addAttribute(context, Attribute::NoAlias)};
  for (unsigned index = 0; index < parameterCount; ++index)
    parameters.push_back(attributes.getParamAttrs(index));
  return AttributeList::get(
      context, attributes.getFnAttrs().removeAttribute(context, Attribute::Memory), {}, parameters);
}

/// Replaces a value that lies at `place` from when it is made.
void readFrom(Value *place, Align alignment, Instruction &value) {
  Type *type = value.getType();
  const DataLayout &layout = value.getDataLayout();
  for (User *user : make_early_inc_range(value.users())) {
    IRBuilder<> builder(cast<Instruction>(user));
    if (auto *store = dyn_cast<StoreInst>(user); store && isLarge(type, layout)) {
      builder.CreateMemCpy(store->getPointerOperand(), store->getAlign(), place, alignment,
                           layout.getTypeStoreSize(type), store->isVolatile());
      store->eraseFromParent();
    } else if (auto *member = dyn_cast<ExtractValueInst>(user)) {
      SmallVector<Value *> indices{builder.getInt32(0)};
      for (const unsigned index : member->indices())
        indices.push_back(builder.getInt32(index));
      readFrom(builder.CreateInBoundsGEP(type, place, indices),
               commonAlignment(alignment, layout.getIndexedOffsetInType(type, indices)), *member);
    }
  }
  if (!value.use_empty())
    value.replaceAllUsesWith(IRBuilder<>(&value).CreateAlignedLoad(type, place, alignment));
  value.eraseFromParent();
}

void changeCall(CallInst &call) {
  IRBuilder<> builder(&*call.getFunction()->getEntryBlock().getFirstInsertionPt());
  AllocaInst *place = builder.CreateAlloca(call.getType());
  SmallVector<Value *> arguments{place};
  append_range(arguments, call.args());

  builder.SetInsertPoint(&call);
  CallInst *changed = builder.CreateCall(withResultParameter(*call.getFunctionType()),
                                         call.getCalledOperand(), arguments);
  changed->setCallingConv(call.getCallingConv());
  changed->setAttributes(
      withResultParameter(call.getContext(), call.getAttributes(), call.arg_size()));
  readFrom(place, place->getAlign(), call);
}

void changeReturn(ReturnInst &exit, Value *place) {
  Value *result = exit.getReturnValue();
  const DataLayout &layout = exit.getDataLayout();
  const Align alignment = layout.getABITypeAlign(result->getType());
  auto *load = dyn_cast<LoadInst>(result);
  const bool isCopy = load && load->hasOneUse() && load->getParent() == exit.getParent();

  IRBuilder<> builder(isCopy ? cast<Instruction>(load) : &exit);
  if (isCopy)
    builder.CreateMemCpy(place, alignment, load->getPointerOperand(), load->getAlign(),
                         layout.getTypeStoreSize(result->getType()), load->isVolatile());
  else
    builder.CreateAlignedStore(result, place, alignment);
  builder.SetInsertPoint(&exit);
  builder.CreateRetVoid();
  exit.eraseFromParent();
  if (isCopy)
    load->eraseFromParent();
}

void changeFunction(Function &function) {
  Function *changed = Function::Create(withResultParameter(*function.getFunctionType()),
                                       function.getLinkage(), "", function.getParent());
  changed->copyAttributesFrom(&function);
  changed->setAttributes(
      withResultParameter(function.getContext(), function.getAttributes(), function.arg_size()));
  changed->copyMetadata(&function, 0);
  changed->takeName(&function);
  changed->splice(changed->begin(), &function);
  for (Argument &argument : function.args())
    argument.replaceAllUsesWith(changed->getArg(argument.getArgNo() + 1));
  for (BasicBlock &block : *changed)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
      changeReturn(*exit, changed->getArg(0));
  function.replaceAllUsesWith(changed);
  function.eraseFromParent();
}

} // namespace

void returnLargeResultsInMemory(Module &module, const DeviceOptions &) {
  const DataLayout &layout = module.getDataLayout();
  SmallVector<Function *> functions;
  SmallVector<CallInst *> calls;
  for (Function &function : module) {
    if (!function.isIntrinsic() && isLarge(function.getReturnType(), layout))
      functions.push_back(&function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && isLarge(call->getType(), layout) &&
                                                         !call->isInlineAsm() &&
                                                         !call->getIntrinsicID())
        calls.push_back(call);
  }
  for (CallInst *call : calls)
    changeCall(*call);
  for (Function *function : functions)
    changeFunction(*function);
}

} // namespace vx
