// Only code with full debug information is touched. Variables of system headers still go into
// registers: the later steps need the masks and constants that pass through them.

#include "passes/debug/Variables.h"

#include "isa/backend/MemoryMap.h"
#include "support/tool/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kFrameAddress = "vx.frame.address";
constexpr StringLiteral kAnchorName = "__vx_shared_anchor";

bool isUsersFile(StringRef file) {
  return !isSystemHeader(file) && !file.contains("/cccl/include/");
}

/// 0 if it has none.
unsigned usersLineOf(const Instruction &instruction) {
  const DILocation *place = instruction.getDebugLoc();
  while (place && !isUsersFile(place->getFilename()))
    place = place->getInlinedAt();
  return place ? place->getLine() : 0;
}

/// The pointer to the caller's copy would be lost with its register, and a kernel's is shared.
Value *copyToStack(Argument &argument) {
  IRBuilder<> builder(&*argument.getParent()->getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  const DataLayout &layout = argument.getParent()->getDataLayout();
  Type *type = argument.getParamByValType();
  const Align alignment = layout.getValueOrABITypeAlignment(argument.getParamAlign(), type);
  AllocaInst *copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(alignment, copy->getAlign()));
  argument.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, alignment, &argument, alignment, layout.getTypeAllocSize(type));
  return copy;
}

void pinVariables(Function &function, Function &pin) {
  SetVector<Value *> places;
  for (Instruction &instruction : instructions(function))
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (record.isDbgDeclare() && record.getAddress() &&
          isUsersFile(record.getVariable()->getFilename()))
        places.insert(record.getAddress());

  for (Value *place : places) {
    if (auto *argument = dyn_cast<Argument>(place);
        argument && argument->hasByValAttr() && argument->getType() == pin.getArg(0)->getType() &&
        !argument->hasAttribute("nvvm.grid_constant"))
      place = copyToStack(*argument);
    if (auto *variable = dyn_cast<AllocaInst>(place))
      CallInst::Create(&pin, variable, "", std::next(variable->getIterator()));
  }
}

/// LLVM describes a variable only in terms of a symbol's address. The linker drops this one.
GlobalVariable &anchorOf(Module &module) {
  if (GlobalVariable *anchor = module.getNamedGlobal(kAnchorName))
    return *anchor;
  Type *byte = Type::getInt8Ty(module.getContext());
  auto *anchor = new GlobalVariable(module, byte, /*isConstant=*/false, GlobalValue::PrivateLinkage,
                                    Constant::getNullValue(byte), kAnchorName);
  appendToCompilerUsed(module, anchor);
  return *anchor;
}

SmallVector<DIGlobalVariableExpression *> descriptionsOf(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *> descriptions;
  variable.getDebugInfo(descriptions);
  return descriptions;
}

DIGlobalVariable *defineIn(DISubprogram &function, const DIGlobalVariable &declared) {
  return DIGlobalVariable::getDistinct(function.getContext(), &function, declared.getName(), "",
                                       declared.getFile(), declared.getLine(), declared.getType(),
                                       /*IsLocalToUnit=*/true, /*IsDefinition=*/true, nullptr,
                                       nullptr, declared.getAlignInBits(), nullptr);
}

void addToUnit(DICompileUnit &unit, DIGlobalVariableExpression &description) {
  SmallVector<Metadata *> all(unit.getGlobalVariables().begin(), unit.getGlobalVariables().end());
  all.push_back(&description);
  unit.replaceGlobalVariables(MDTuple::get(unit.getContext(), all));
}

} // namespace

bool describesVariables(const Function &function) {
  const DISubprogram *description = function.getSubprogram();
  return !function.isDeclaration() && description &&
         description->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

PinnedVariables::PinnedVariables(ArrayRef<Function *> functions) {
  for (Function *function : functions) {
    if (!describesVariables(*function))
      continue;
    LLVMContext &context = function->getContext();
    auto *type = FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context),
                                   /*isVarArg=*/false);
    if (!pin)
      pin = Function::Create(type, GlobalValue::ExternalLinkage, "vx.pin", function->getParent());
    pinVariables(*function, *pin);
  }
}

PinnedVariables::~PinnedVariables() {
  if (!pin)
    return;
  for (User *call : make_early_inc_range(pin->users()))
    cast<Instruction>(call)->eraseFromParent();
  pin->eraseFromParent();
}

bool isDescribedVariable(Value &value) {
  const auto *variable = dyn_cast<AllocaInst>(&value);
  return variable && variable->isStaticAlloca() && !findDVRDeclares(&value).empty();
}

void describeInFrame(Value &variable, StoreInst &frameStore, uint64_t offset, bool isIndirect) {
  cast<AllocaInst>(frameStore.getPointerOperand())
      ->setMetadata(kFrameAddress, MDNode::get(variable.getContext(), {}));
  for (DbgVariableRecord *record : findDVRDeclares(&variable)) {
    const uint8_t flags = DIExpression::DerefBefore | (isIndirect ? DIExpression::DerefAfter : 0);
    record->setExpression(
        DIExpression::prepend(record->getExpression(), flags, static_cast<int64_t>(offset)));
    record->replaceVariableLocationOp(&variable, frameStore.getPointerOperand());
    record->removeFromParent();
    frameStore.getParent()->insertDbgRecordBefore(record, frameStore.getIterator());
  }
}

void hoistFrameAddresses(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (llvm::isa<AllocaInst>(instruction) && instruction.getMetadata(kFrameAddress) &&
          !instruction.getParent()->isEntryBlock())
        instruction.moveBefore(function.getEntryBlock().begin());
}

void keepStatementsApart(Module &module) {
  for (Function &function : module) {
    if (!describesVariables(function))
      continue;
    for (const auto kind :
         {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize})
      function.removeFnAttr(kind);
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::OptimizeNone);
  }
}

void separateLines(Function &function) {
  if (!function.hasOptNone())
    return;
  SmallVector<Instruction *> firsts;
  for (BasicBlock &block : function) {
    const size_t earlier = firsts.size();
    unsigned line = 0;
    for (Instruction &instruction : make_range(block.getFirstInsertionPt(), --block.end())) {
      // One such address may serve several lines, and has that of any.
      if (auto *address = dyn_cast<GetElementPtrInst>(&instruction);
          address && address->hasAllConstantIndices())
        address->setDebugLoc({});
      // Only in the first block is a variable part of the frame.
      if (llvm::isa<AllocaInst>(instruction) && block.isEntryBlock())
        firsts.resize(earlier);
      else if (const unsigned own = usersLineOf(instruction); own != 0 && own != line)
        if (std::exchange(line, own) != 0)
          firsts.push_back(&instruction);
    }
  }
  for (Instruction *first : firsts) {
    BasicBlock *block = first->getParent();
    block->splitBasicBlock(first);
    // The jump belongs to the line that it ends.
    block->getTerminator()->setDebugLoc({});
  }
}

void flattenDescribedAddresses(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    const auto descriptions = descriptionsOf(variable);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    for (const DIGlobalVariableExpression *description : descriptions) {
      unsigned space = 0;
      const DIExpression *rest =
          DIExpression::extractAddressClass(description->getExpression(), space);
      LLVMContext &context = module.getContext();
      variable.addDebugInfo(DIGlobalVariableExpression::get(
          context, description->getVariable(),
          DIExpression::get(context, rest ? rest->getElements() : ArrayRef<uint64_t>())));
    }
  }
}

void describeSharedVariable(GlobalVariable &variable, uint64_t offset, ArrayRef<Function *> users) {
  const auto descriptions = descriptionsOf(variable);
  if (descriptions.empty())
    return;
  LLVMContext &context = variable.getContext();
  // Under our runtime each block's share begins the window. The product cancels the anchor.
  auto *address =
      DIExpression::get(context, {dwarf::DW_OP_constu, 0, dwarf::DW_OP_mul,
                                  dwarf::DW_OP_plus_uconst, isa::kSharedWindowBase + offset});
  const auto place = [&](DIGlobalVariable *described) {
    auto *description = DIGlobalVariableExpression::get(context, described, address);
    anchorOf(*variable.getParent()).addDebugInfo(description);
    return description;
  };

  DIGlobalVariable *declared = descriptions.front()->getVariable();
  if (!variable.isDeclaration())
    place(declared);
  // A dynamic array has a place for each function, and a scheduled copy has a scope of its own.
  const auto *scope = dyn_cast_or_null<DILocalScope>(declared->getScope());
  for (const Function *user : users) {
    DISubprogram *function = user->getSubprogram();
    if (describesVariables(*user) &&
        (variable.isDeclaration() || (scope && scope->getSubprogram() != function)))
      addToUnit(*function->getUnit(), *place(defineIn(*function, *declared)));
  }
}

} // namespace vx
