// A Vortex kernel has one parameter, the address of its argument block. This gives each kernel that
// signature, and loads the original parameters from the block, where they lie in order at their
// natural alignment, as in CUDA.
//
// All threads share the block. So a struct is used in place only if the kernel never writes to it.

#include "isa/image/KernelLimits.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

using isa::kMaxArgumentBytes;

constexpr Align kBlockAlignment = Align::Constant<256>();

Type *storedType(const Argument &argument) {
  return argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
}

Align alignmentOf(const Argument &argument, const DataLayout &layout) {
  if (const MaybeAlign given = argument.getParamAlign(); given && argument.hasByValAttr())
    return *given;
  return layout.getABITypeAlign(storedType(argument));
}

Value *unpack(IRBuilderBase &builder, const Argument &argument, Value *address, Align alignment,
              uint64_t size) {
  if (!argument.hasByValAttr()) {
    LoadInst *load = builder.CreateAlignedLoad(argument.getType(), address, alignment);
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    return load;
  }
  if (!argument.onlyReadsMemory() && !argument.hasAttribute("nvvm.grid_constant")) {
    AllocaInst *copy = builder.CreateAlloca(argument.getParamByValType());
    copy->setAlignment(std::max(alignment, copy->getAlign()));
    builder.CreateMemCpy(copy, alignment, address, alignment, size);
    address = copy;
  }
  return builder.CreateAddrSpaceCast(address, argument.getType());
}

/// Moves the kernel's name and body to a function of the block's address.
Function &changeSignature(Function &kernel) {
  LLVMContext &context = kernel.getContext();
  auto *type = FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context),
                                 /*isVarArg=*/false);
  Function *entry = Function::Create(type, kernel.getLinkage(), "", kernel.getParent());
  entry->addFnAttrs(AttrBuilder(context, kernel.getAttributes().getFnAttrs()));
  entry->removeFnAttr(Attribute::Memory);
  entry->setDSOLocal(true);
  entry->copyMetadata(&kernel, 0);
  entry->takeName(&kernel);
  entry->splice(entry->begin(), &kernel);
  entry->getArg(0)->setName("arguments");
  kernel.replaceAllUsesWith(entry);
  return *entry;
}

void unpackArguments(Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  Function &entry = changeSignature(kernel);
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstInsertionPt());
  builder.SetCurrentDebugLocation({});

  SmallVector<isa::Parameter> parameters;
  uint64_t end = 0;
  for (Argument &argument : kernel.args()) {
    const Align alignment = alignmentOf(argument, layout);
    const uint64_t offset = alignTo(end, alignment);
    const uint64_t size = layout.getTypeAllocSize(storedType(argument));
    parameters.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(size)});
    end = offset + size;
    if (argument.use_empty())
      continue;
    Value *address = builder.CreateInBoundsPtrAdd(entry.getArg(0), builder.getInt64(offset));
    Value *value = unpack(builder, argument, address, alignment, size);
    value->takeName(&argument);
    argument.replaceAllUsesWith(value);
  }
  if (end > kMaxArgumentBytes)
    reportError(entry.getContext(), "the parameters of kernel " + quotedName(entry) + " take " +
                                        Twine(end) + " bytes; the limit is " +
                                        Twine(kMaxArgumentBytes));

  AttrBuilder block(entry.getContext());
  block.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  block.addAlignmentAttr(kBlockAlignment).addDereferenceableAttr(end);
  entry.addParamAttrs(0, block);
  recordParameters(entry, parameters);
  kernel.eraseFromParent();
}

/// A kernel need not preserve registers, and after this pass it has another signature.
void refuseCalls(const Function &kernel) {
  for (const Use &use : kernel.uses())
    if (const auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
      reportError(*call, "kernel " + quotedName(kernel) + " is called from device code");
}

} // namespace

void unpackKernelArguments(Module &module, const DeviceOptions &) {
  for (Function *kernel : kernelsOf(module)) {
    refuseCalls(*kernel);
    if (kernel->getReturnType()->isVoidTy() && !kernel->isVarArg())
      unpackArguments(*kernel);
    else
      reportError(module.getContext(),
                  "kernel " + quotedName(*kernel) + " must return void and have fixed parameters");
  }
}

} // namespace vx
