// Keeps a read of a variable that nothing has set visible to vxcheck, in code built with lines.
//
// The optimiser would give such a read whatever value suits it, and leave no trace. So each of the
// program's own variables starts with the result of an opaque call. Where the source sets the
// variable on every path, that is dead and goes. What is left becomes a zero with a note, or for a
// variable that has stayed in memory, a note where its life begins.

#include "passes/Target.h"
#include "passes/divergence/Uniformity.h"
#include "passes/notes/Marks.h"
#include "passes/notes/Notes.h"
#include "support/tool/Files.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using vx::isa::NoteKind;
using vx::isa::UnsetKind;

namespace vx {
namespace {

/// `T @__vx_unset.ANY(i32 id, i32 UnsetKind)`. The Triton back end calls these too.
constexpr StringLiteral kUnsetPrefix = "__vx_unset.";
/// A larger variable is followed only if it stays in memory.
constexpr size_t kMaxScalars = 32;

/// Libraries leave variables unset on purpose, and their speed is not ours to spend.
bool isInProgram(const DILocation *place) {
  // rustc declares a variable after it has set it.
  if (!place || !isFromClang(place->getScope()->getSubprogram()))
    return false;
  const std::string path = (place->getDirectory() + "/" + place->getFilename()).str();
  return !isSystemHeader(path) && !StringRef(path).contains("/cccl/");
}

/// Where a variable's life begins.
struct Birth {
  AllocaInst *variable;
  Instruction *before;
  DebugLoc place;
};

void addBirths(AllocaInst &variable, SmallVectorImpl<Birth> &births) {
  bool hasLifetime = false;
  for (User *user : variable.users()) {
    auto *start = dyn_cast<IntrinsicInst>(user);
    if (!start || start->getIntrinsicID() != Intrinsic::lifetime_start)
      continue;
    hasLifetime = true;
    births.push_back({&variable, start->getNextNode(), start->getDebugLoc()});
  }
  // Unoptimised code has only its declarations.
  for (DbgVariableRecord *declaration : findDVRDeclares(&variable))
    if (!hasLifetime && !declaration->getVariable()->isParameter())
      births.push_back(
          {&variable, declaration->getMarker()->MarkedInstr, declaration->getDebugLoc()});
}

bool isSetAtOnce(const Birth &birth, TypeSize size) {
  const auto rest = make_range(birth.before->getIterator(), birth.before->getParent()->end());
  const auto firstUser = find_if(rest, [&](const Instruction &instruction) {
    return is_contained(instruction.operand_values(), birth.variable);
  });
  if (firstUser == rest.end())
    return false;
  if (const auto *store = dyn_cast<StoreInst>(firstUser))
    return store->getPointerOperand() == birth.variable &&
           store->getDataLayout().getTypeStoreSize(store->getValueOperand()->getType()) == size;
  const auto *fill = dyn_cast<MemIntrinsic>(firstUser);
  return fill && fill->getRawDest() == birth.variable &&
         fill->getLengthInBytes() == size.getFixedValue();
}

TypeSize sizeOf(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

SmallVector<Birth> findBirths(Function &function) {
  SmallVector<Birth> births;
  if (function.isDeclaration() || !function.getSubprogram())
    return births;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && !sizeOf(*variable).isZero())
      addBirths(*variable, births);
  erase_if(births, [](const Birth &birth) {
    return !isInProgram(birth.place.get()) || isSetAtOnce(birth, sizeOf(*birth.variable));
  });
  return births;
}

/// SROA gives a piece of any object the type of an array of bytes.
UnsetKind kindOf(Type *type) {
  const bool isArray = type->isArrayTy();
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return type->isStructTy() || (isArray && type->isIntegerTy(8)) ? UnsetKind::Member
                                                                 : UnsetKind::Scalar;
}

using Scalars = SmallVector<std::pair<uint64_t, Type *>>;

/// Stops once there are too many.
void listScalars(Type *type, uint64_t offset, const DataLayout &layout, Scalars &scalars) {
  if (auto *record = dyn_cast<StructType>(type)) {
    for (const auto [index, member] : enumerate(record->elements()))
      listScalars(member, offset + layout.getStructLayout(record)->getElementOffset(index), layout,
                  scalars);
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    Type *element = array->getElementType();
    const uint64_t count = std::min<uint64_t>(array->getNumElements(), kMaxScalars + 1);
    for (uint64_t index = 0; index < count && scalars.size() <= kMaxScalars; ++index)
      listScalars(element, offset + index * layout.getTypeAllocSize(element), layout, scalars);
  } else if (!type->isVectorTy() && layout.getTypeSizeInBits(type) <= 64) {
    scalars.emplace_back(offset, type);
  }
}

FunctionCallee unsetFunctionFor(Module &module, Type *type) {
  std::string name = kUnsetPrefix.str();
  raw_string_ostream(name) << *type;
  Type *word = Type::getInt32Ty(module.getContext());
  return module.getOrInsertFunction(name, type, word, word);
}

/// The calls stand at the entry, where they keep no loop from being unrolled.
void hide(const Birth &birth, unsigned id) {
  AllocaInst &variable = *birth.variable;
  Scalars scalars;
  listScalars(variable.getAllocatedType(), 0, variable.getDataLayout(), scalars);
  if (scalars.size() > kMaxScalars)
    return;

  IRBuilder<> atEntry(variable.getParent(), variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  IRBuilder<> atBirth(birth.before);
  atEntry.SetCurrentDebugLocation(birth.place);
  atBirth.SetCurrentDebugLocation(birth.place);
  SmallDenseMap<Type *, Value *> values;
  for (const auto &[offset, type] : scalars) {
    Value *&value = values[type];
    if (!value)
      value = atEntry.CreateCall(unsetFunctionFor(*variable.getModule(), type),
                                 {atEntry.getInt32(id), atEntry.getInt32(to_underlying(
                                                            kindOf(variable.getAllocatedType())))});
    atBirth.CreateAlignedStore(value,
                               atBirth.CreateInBoundsPtrAdd(&variable, atBirth.getInt64(offset)),
                               commonAlignment(variable.getAlign(), offset));
  }
}

SmallVector<Function *> unsetFunctionsOf(Module &module) {
  SmallVector<Function *> functions;
  for (Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with(kUnsetPrefix))
      functions.push_back(&function);
  return functions;
}

/// LLVM knows that one which is never written holds nothing, and would drop the reads.
void hideSharedContents(Module &module, bool hides) {
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == kSharedAddressSpace && !variable.isDeclaration())
      variable.setExternallyInitialized(hides);
}

Value *makeNotedZero(Instruction &before, const CallInst &call) {
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  const auto *kind = dyn_cast<ConstantInt>(call.getArgOperand(1));
  const std::string text =
      markAssembly("nop", NoteKind::UnsetValue,
                   kind ? kind->getZExtValue() : to_underlying(UnsetKind::Member), "");
  auto *signature =
      FunctionType::get(builder.getInt64Ty(), builder.getInt64Ty(), /*isVarArg=*/false);
  CallInst *zero = builder.CreateCall(
      InlineAsm::get(signature, text, "=r,0", /*hasSideEffects=*/false), builder.getInt64(0));
  zero->setDoesNotAccessMemory();
  zero->setDoesNotThrow();
  zero->addFnAttr(Attribute::WillReturn);
  zero->addFnAttr(Attribute::get(call.getContext(), kPassesOperandOn));

  Type *type = call.getType();
  Type *bits = builder.getIntNTy(call.getDataLayout().getTypeSizeInBits(type));
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(zero, bits), type);
}

/// Each use gets a zero of its own, as it would a constant, so that none holds a register for long.
void replace(CallInst &call) {
  while (!call.use_empty()) {
    Use &use = *call.use_begin();
    auto *user = cast<Instruction>(use.getUser());
    const auto *store = dyn_cast<StoreInst>(user);
    if (store && llvm::isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()))) {
      user->eraseFromParent();
    } else if (auto *phi = dyn_cast<PHINode>(user)) {
      BasicBlock *from = phi->getIncomingBlock(use);
      phi->setIncomingValueForBlock(from, makeNotedZero(*from->getTerminator(), call));
    } else {
      use.set(makeNotedZero(*user, call));
    }
  }
  call.eraseFromParent();
}

void markBirth(const Birth &birth) {
  AllocaInst &variable = *birth.variable;
  IRBuilder<> builder(birth.before);
  builder.SetCurrentDebugLocation(birth.place);
  const std::string text = markAssembly("nop", NoteKind::UnsetVariable, sizeOf(variable), "",
                                        to_underlying(kindOf(variable.getAllocatedType())));
  auto *signature = FunctionType::get(builder.getVoidTy(), variable.getType(), /*isVarArg=*/false);
  // It has to stay in front of the stores to the variable.
  CallInst *mark = builder.CreateCall(
      InlineAsm::get(signature, text, "r,~{memory}", /*hasSideEffects=*/true), &variable);
  for (const auto attribute : {Attribute::NoMerge, Attribute::NoUnwind, Attribute::WillReturn})
    mark->addFnAttr(attribute);
}

} // namespace

void hideUnsetValues(Module &module, const DeviceOptions &options) {
  if (options.keepLines) {
    hideSharedContents(module, true);
    unsigned id = 0;
    for (Function &function : module)
      for (const Birth &birth : findBirths(function))
        hide(birth, ++id);
  }
  for (Function *function : unsetFunctionsOf(module)) {
    function->setDoesNotAccessMemory();
    for (const auto attribute :
         {Attribute::NoCallback, Attribute::NoFree, Attribute::NoSync, Attribute::NoUnwind,
          Attribute::Speculatable, Attribute::WillReturn})
      function->addFnAttr(attribute);
  }
}

void noteUnsetValues(Module &module, const DeviceOptions &options) {
  if (options.keepLines)
    hideSharedContents(module, false);
  for (Function *function : unsetFunctionsOf(module)) {
    while (!function->use_empty())
      replace(*cast<CallInst>(function->user_back()));
    function->eraseFromParent();
  }
}

void noteUnsetVariables(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    for (const Birth &birth : findBirths(function))
      markBirth(birth);
}

} // namespace vx
