// Makes code read the addresses of __managed__ variables from the table that
// isa/image/ManagedTable.h describes. It runs after the optimiser, which thus still tells the
// variables apart, and cannot fold a stored address back into code.

#include "isa/image/ManagedTable.h"
#include "passes/Attributes.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace vx {
namespace {

GlobalVariable &makeTable(Module &module, ArrayRef<GlobalVariable *> variables) {
  IRBuilder<> types(module.getContext());
  StructType *entryType = StructType::get(types.getPtrTy(), types.getInt64Ty());
  SmallVector<Constant *> entries;
  for (GlobalVariable *variable : variables) {
    const uint64_t size = module.getDataLayout().getTypeAllocSize(variable->getValueType());
    entries.push_back(ConstantStruct::get(
        entryType, ConstantExpr::getPointerCast(variable, types.getPtrTy()), types.getInt64(size)));
  }
  ArrayType *type = ArrayType::get(entryType, entries.size());
  auto *table = new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                                   ConstantArray::get(type, entries), isa::kManagedTable);
  table->setDSOLocal(true);
  table->setExternallyInitialized(true);
  return *table;
}

Value *loadAtEntry(Function &function, const GlobalVariable &variable, GlobalVariable &table,
                   uint64_t index) {
  LLVMContext &context = function.getContext();
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  LoadInst *address = builder.CreateLoad(
      variable.getType(),
      builder.CreateConstInBoundsGEP2_64(table.getValueType(), &table, 0, index));
  const uint64_t alignment = variable.getAlign().valueOrOne().value();
  address->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
  address->setMetadata(LLVMContext::MD_align,
                       MDNode::get(context, ConstantAsMetadata::get(builder.getInt64(alignment))));
  return address;
}

void redirectUses(GlobalVariable &variable, GlobalVariable &table, uint64_t index) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function *, Value *> addresses;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      continue;
    Value *&address = addresses[user->getFunction()];
    if (!address)
      address = loadAtEntry(*user->getFunction(), variable, table, index);
    use.set(address);
  }
}

} // namespace

void tabulateManagedVariables(Module &module, const DeviceOptions &) {
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (variable.getSection() == kManagedSection && !variable.isDeclaration())
      variables.push_back(&variable);
  if (variables.empty())
    return;

  GlobalVariable &table = makeTable(module, variables);
  for (const auto [index, variable] : enumerate(variables)) {
    variable->setSection("");
    redirectUses(*variable, table, index);
  }
}

} // namespace vx
