// A GPU faults if a float4 is not aligned to 16 bytes. Vortex reads it as four floats, and would
// not. So a check goes in front: it reads two bytes of a constant, from an odd address if the
// vector is misaligned. That takes no branch, and leaves the access itself as it was.
//
//   andi t, address, 15;  snez t, t;  add t, constant, t;  lh zero, 0(t)
//
// An address that is proved aligned needs no check, nor does one with the remainder of an address
// already checked. A remainder that a loop does not change is checked in front of the loop, if the
// first iteration is sure to make the access.

#include "passes/KernelInfo.h"
#include "passes/Passes.h"
#include "passes/lower/Remainders.h"
#include "passes/lower/VectorAccesses.h"
#include "passes/notes/Marks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <map>

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kProbe = "__vx_alignment_probe";

struct Check {
  VectorAccess access;
  Remainder remainder;
  Instruction *before;
};

GlobalVariable &probeIn(Module &module) {
  if (GlobalVariable *probe = module.getNamedGlobal(kProbe))
    return *probe;
  Type *word = Type::getInt32Ty(module.getContext());
  auto *probe = new GlobalVariable(module, word, /*isConstant=*/true, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(word), kProbe);
  probe->setAlignment(Align(sizeof(uint32_t)));
  return *probe;
}

Value *asInteger(IRBuilderBase &builder, Value *value) {
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                         : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

/// Beside its access, the address is at hand. But a single term may be one that other checks share.
Value *computeRemainder(IRBuilderBase &builder, const Check &check) {
  const auto &[access, remainder, before] = check;
  if (before == access.firstPart && remainder.terms.size() > 1)
    return asInteger(builder, access.address);
  Value *sum = builder.getInt64(remainder.constant);
  for (const Remainder::Term &term : remainder.terms)
    sum = builder.CreateAdd(
        builder.CreateMul(asInteger(builder, term.value), builder.getInt64(term.factor)), sum);
  return sum;
}

void emit(const Check &check) {
  const VectorAccess &access = check.access;
  IRBuilder<> builder(check.before);
  builder.SetCurrentDebugLocation(access.firstPart->getDebugLoc());
  Value *lowBits = builder.CreateAnd(computeRemainder(builder, check), access.width.value() - 1);
  Value *offset = builder.CreateZExt(builder.CreateIsNotNull(lowBits), builder.getInt64Ty());
  Value *address = builder.CreatePtrAdd(&probeIn(*check.before->getModule()), offset);

  const std::string assembly =
      markAssembly("lh zero, 0($0)", isa::NoteKind::AlignmentCheck, access.width.value(),
                   access.isStore ? "store" : "load");
  auto *type = FunctionType::get(builder.getVoidTy(), address->getType(), /*isVarArg=*/false);
  CallInst *read =
      builder.CreateCall(InlineAsm::get(type, assembly, "r", /*hasSideEffects=*/true), address);
  read->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  for (const auto attribute : {Attribute::NoMerge, Attribute::NoUnwind, Attribute::WillReturn})
    read->addFnAttr(attribute);
}

class Planner {
public:
  explicit Planner(Function &function)
      : function(function), dominators(function), loops(dominators) {}

  /// The accesses have one width, and each comes after those that dominate it.
  void plan(ArrayRef<VectorAccess> accesses) {
    const auto addresses =
        to_vector(map_range(accesses, [](const VectorAccess &access) { return access.address; }));
    const Remainders remainders(function, addresses, accesses.front().width);
    byFirstTerm.clear();
    for (const VectorAccess &access : accesses)
      if (const Remainder remainder = remainders.of(access.address); !remainder.isZero())
        require({access, remainder, access.firstPart});
  }

  SmallVector<Check, 0> checks;

private:
  void require(Check check) {
    const auto &terms = check.remainder.terms;
    SmallVector<size_t> &similar = byFirstTerm[terms.empty() ? nullptr : terms.front().value];
    const auto covers = [&](size_t index) {
      const Check &earlier = checks[index];
      return earlier.remainder == check.remainder &&
             dominators.dominates(earlier.before->getParent(), check.before->getParent());
    };
    if (any_of(similar, covers))
      return;
    hoist(check);
    similar.push_back(checks.size());
    checks.push_back(std::move(check));
  }

  void hoist(Check &check) {
    for (Loop *loop = loops.getLoopFor(check.before->getParent()); loop && canLeave(check, *loop);
         loop = loop->getParentLoop()) {
      BasicBlock *preheader = loop->getLoopPreheader();
      if (!preheader)
        preheader = InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
      if (!preheader)
        return;
      check.before = preheader->getTerminator();
    }
  }

  bool canLeave(const Check &check, const Loop &loop) const {
    SmallVector<BasicBlock *> ends;
    loop.getExitingBlocks(ends);
    loop.getLoopLatches(ends);
    const auto isInvariant = [&](const Remainder::Term &term) {
      return loop.isLoopInvariant(term.value);
    };
    const auto comesAfter = [&](const BasicBlock *end) {
      return dominators.dominates(check.before->getParent(), end);
    };
    return all_of(check.remainder.terms, isInvariant) && all_of(ends, comesAfter);
  }

  Function &function;
  DominatorTree dominators;
  LoopInfo loops;
  /// Indices into `checks`.
  DenseMap<const Value *, SmallVector<size_t>> byFirstTerm;
};

/// Clang states that a reference is aligned, which is what is in doubt.
void forgetPromises(Function &function) {
  if (!isKernel(function))
    for (Argument &argument : function.args())
      if (!argument.hasByValAttr())
        argument.removeAttr(Attribute::Alignment);
  for (Instruction &instruction : instructions(function)) {
    instruction.setMetadata(LLVMContext::MD_align, nullptr);
    if (auto *call = dyn_cast<CallBase>(&instruction)) {
      call->removeRetAttr(Attribute::Alignment);
      if (Function *callee = call->getCalledFunction())
        callee->removeRetAttr(Attribute::Alignment);
    }
  }
}

void checkFunction(Function &function) {
  std::map<Align, SmallVector<VectorAccess>> byWidth;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (const VectorAccess &access : findVectorAccesses(*block))
      byWidth[access.width].push_back(access);
  if (byWidth.empty())
    return;

  forgetPromises(function);
  Planner planner(function);
  for (const auto &[width, accesses] : byWidth)
    planner.plan(accesses);
  for (const auto &[width, accesses] : byWidth)
    for (const VectorAccess &access : accesses)
      for (Instruction *part : access.parts)
        markAccess(*part, isa::NoteKind::VectorPart, width.value());
  for_each(planner.checks, emit);
}

} // namespace

void checkAlignment(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    if (!function.isDeclaration())
      checkFunction(function);
}

} // namespace vx
