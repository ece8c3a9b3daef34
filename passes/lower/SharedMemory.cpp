// Lays out shared memory, and removes its address space from every access.
//
// A pointer in address space 3 is an offset from the block's share, whose address is in a CSR. So a
// variable becomes a constant, and each access or cast to a generic pointer adds the base. That
// also makes PTX's 32-bit shared addresses work.
//
// A function may serve several kernels, so a variable has one offset in all of them: the first
// that is past the other variables of each kernel that uses it. Dynamic shared memory comes after
// the static.

#include "passes/lower/SharedMemory.h"

#include "isa/image/KernelLimits.h"
#include "passes/Attributes.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"
#include "passes/Passes.h"
#include "passes/Primitives.h"
#include "passes/Target.h"
#include "passes/debug/Variables.h"

#include "llvm/Analysis/TargetFolder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace vx {
namespace {

constexpr uint64_t kMaxDeclaredBytes = uint64_t{48} * 1024;
constexpr Align kArrayAlignment = Align::Constant<16>();

bool isSharedPointer(const Type *type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == kSharedAddressSpace;
}

Constant *sharedPointer(LLVMContext &context, uint64_t offset) {
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(context), offset),
                                   PointerType::get(context, kSharedAddressSpace));
}

class Layout {
public:
  explicit Layout(Module &module) : dataLayout(module.getDataLayout()) {
    for (Function *function : kernelsOf(module))
      kernels.push_back({function, functionsReachedFrom(*function)});
  }

  void placeStatic(GlobalVariable &variable) {
    const uint64_t size = dataLayout.getTypeAllocSize(variable.getValueType());
    const auto users = kernelsUsing(functionsUsing(&variable));
    const uint64_t offset = firstFreeOffset(users, sharedAlignment(variable));
    for (Kernel *kernel : users) {
      kernel->staticBytes = offset + size;
      if (variable.hasAttribute(kFromLibrary))
        continue;
      kernel->declaredBytes += size;
      ++kernel->declaredVariables;
    }
    describeSharedVariable(variable, offset, functionsUsing(&variable).getArrayRef());
    variable.replaceAllUsesWith(sharedPointer(variable.getContext(), offset));
  }

  /// All dynamic arrays start at one place, on which kernels that share a user must agree.
  void placeDynamic(ArrayRef<GlobalVariable *> variables) {
    Align alignment = kArrayAlignment;
    for (const GlobalVariable *variable : variables)
      alignment = std::max(alignment, sharedAlignment(*variable));

    const FunctionSet functions = functionsUsing(variables);
    for (bool changed = true; changed;) {
      changed = false;
      for (Function *function : functions)
        for (Kernel *kernel : kernelsUsing(function))
          changed |= raise(kernel->staticBytes, firstFreeOffset(kernelsUsing(function), alignment));
    }
    DenseMap<Function *, uint64_t> offsets;
    for (Function *function : functions)
      offsets[function] = firstFreeOffset(kernelsUsing(function), alignment);
    for (GlobalVariable *variable : variables) {
      for (Function *function : functionsUsing(variable))
        describeSharedVariable(*variable, offsets[function], function);
      for (Use &use : make_early_inc_range(variable->uses()))
        use.set(sharedPointer(variable->getContext(),
                              offsets[cast<Instruction>(use.getUser())->getFunction()]));
    }
  }

  void record() const {
    for (const Kernel &kernel : kernels) {
      recordSharedBytes(*kernel.function, kernel.staticBytes, kernel.declaredBytes,
                        kernel.declaredVariables);
      if (kernel.declaredBytes > kMaxDeclaredBytes)
        reportError(kernel.function->getContext(),
                    "kernel " + quotedName(*kernel.function) + " declares " +
                        Twine(kernel.declaredBytes) + " bytes of shared memory; the limit is " +
                        Twine(kMaxDeclaredBytes) + "\n  note: dynamic shared memory can be larger");
    }
  }

private:
  using FunctionSet = SetVector<Function *>;

  struct Kernel {
    Function *function;
    FunctionSet reached;
    uint64_t staticBytes = 0;
    uint64_t declaredBytes = 0;
    uint64_t declaredVariables = 0;
  };

  static bool raise(uint64_t &value, uint64_t floor) {
    return std::exchange(value, std::max(value, floor)) < floor;
  }

  static FunctionSet functionsUsing(ArrayRef<GlobalVariable *> variables) {
    FunctionSet functions;
    for (GlobalVariable *variable : variables)
      for (User *user : variable->users())
        functions.insert(cast<Instruction>(user)->getFunction());
    return functions;
  }

  SmallVector<Kernel *> kernelsUsing(ArrayRef<Function *> functions) {
    SmallVector<Kernel *> users;
    for (Kernel &kernel : kernels)
      if (any_of(functions, [&](Function *function) { return kernel.reached.contains(function); }))
        users.push_back(&kernel);
    return users;
  }

  SmallVector<Kernel *> kernelsUsing(const FunctionSet &functions) {
    return kernelsUsing(functions.getArrayRef());
  }

  static uint64_t firstFreeOffset(ArrayRef<Kernel *> users, Align alignment) {
    uint64_t offset = isa::kSharedLeadInBytes;
    for (const Kernel *kernel : users)
      offset = std::max(offset, kernel->staticBytes);
    return alignTo(offset, alignment);
  }

  const DataLayout &dataLayout;
  SmallVector<Kernel, 0> kernels;
};

/// Rewrites one function's uses of shared pointers in terms of the block's base address.
class Rebaser {
public:
  explicit Rebaser(Function &function) : function(function) {}

  void run() {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (auto *cast = dyn_cast<AddrSpaceCastInst>(&instruction))
        rebaseCast(*cast);
      else if (Use *address = accessedPointer(instruction); address && isShared(*address))
        address->set(generic(address->get(), instruction));
    }
  }

private:
  static bool isShared(const Use &use) { return isSharedPointer(use->getType()); }

  static Use *accessedPointer(Instruction &instruction) {
    if (llvm::isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      return &instruction.getOperandUse(0);
    return llvm::isa<StoreInst>(instruction) ? &instruction.getOperandUse(1) : nullptr;
  }

  Value *base() {
    if (!cachedBase) {
      IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Value *address = createCsrRead(builder, isa::Csr::BlockSharedBase);
      cachedBase = builder.CreateIntToPtr(address, builder.getPtrTy(), "shared");
    }
    return cachedBase;
  }

  /// Looks through indexing, so that constant offsets still fold into the access.
  Value *generic(Value *pointer, Instruction &before) {
    IRBuilder<TargetFolder> builder(before.getParent(), before.getIterator(),
                                    TargetFolder(before.getDataLayout()));
    if (auto *element = dyn_cast<GEPOperator>(pointer))
      return builder.CreateGEP(element->getSourceElementType(),
                               generic(element->getPointerOperand(), before),
                               SmallVector<Value *>(element->indices()));
    return builder.CreatePtrAdd(base(), builder.CreatePtrToInt(pointer, builder.getInt64Ty()));
  }

  void rebaseCast(AddrSpaceCastInst &cast) {
    IRBuilder<> builder(&cast);
    Value *source = cast.getPointerOperand();
    Value *result = nullptr;
    if (isSharedPointer(source->getType())) {
      result = builder.CreateAddrSpaceCast(generic(source, cast), cast.getType());
    } else if (isSharedPointer(cast.getType())) {
      Value *offset = builder.CreateSub(builder.CreatePtrToInt(source, builder.getInt64Ty()),
                                        builder.CreatePtrToInt(base(), builder.getInt64Ty()));
      result = builder.CreateIntToPtr(offset, cast.getType());
    } else {
      return;
    }
    cast.replaceAllUsesWith(result);
    cast.eraseFromParent();
  }

  Function &function;
  Value *cachedBase = nullptr;
};

/// Leaves only instructions as the variable's users, or says why it cannot.
bool expandConstantUsers(GlobalVariable &variable) {
  convertUsersOfConstantsToInstructions(&variable);
  if (all_of(variable.users(), IsaPred<Instruction>))
    return true;
  reportError(variable.getContext(), "the address of the shared variable " + quotedName(variable) +
                                         " differs between blocks, so it cannot be an initialiser");
  return false;
}

bool belongsToOneKernel(const GlobalVariable &variable) {
  const auto functionOf = [](const User *user) { return cast<Instruction>(user)->getFunction(); };
  return all_equal(map_range(variable.users(), functionOf)) &&
         isKernel(*functionOf(*variable.user_begin()));
}

} // namespace

bool isShared(const GlobalVariable &variable) { return isSharedPointer(variable.getType()); }

Align sharedAlignment(const GlobalVariable &variable) {
  const DataLayout &layout = variable.getDataLayout();
  Type *type = variable.getValueType();
  const Align declared = layout.getValueOrABITypeAlignment(variable.getAlign(), type);
  if (variable.isDeclaration())
    return std::max(declared, kArrayAlignment);
  const uint64_t size = layout.getTypeAllocSize(type);
  return std::max(declared,
                  Align(bit_floor(std::clamp<uint64_t>(size, 1, kArrayAlignment.value()))));
}

void layOutSharedMemory(Module &module, const DeviceOptions &) {
  SmallVector<GlobalVariable *> statics;
  SmallVector<GlobalVariable *> dynamics;
  for (GlobalVariable &variable : module.globals()) {
    if (!isShared(variable))
      continue;
    if (!expandConstantUsers(variable))
      return;
    (variable.isDeclaration() ? dynamics : statics).push_back(&variable);
  }

  // Variables that kernels may have in common go first, or they would leave holes behind them.
  Layout layout(module);
  for (const bool wantOneKernel : {false, true})
    for (GlobalVariable *variable : statics)
      if (!variable->use_empty() && belongsToOneKernel(*variable) == wantOneKernel)
        layout.placeStatic(*variable);
  layout.placeDynamic(dynamics);
  layout.record();
  for (GlobalVariable *variable : concat<GlobalVariable *>(statics, dynamics))
    variable->eraseFromParent();
  for (Function &function : module)
    Rebaser(function).run();
}

} // namespace vx
