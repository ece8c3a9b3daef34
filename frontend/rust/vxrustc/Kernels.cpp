#include "frontend/rust/vxrustc/Kernels.h"

#include "frontend/rust/vxrustc/Signatures.h"
#include "support/tool/Report.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vx::rust {

using namespace llvm;

namespace {

bool returnsValue(const Function &function) {
  return !function.getReturnType()->isVoidTy() || function.hasStructRetAttr();
}

bool isPublic(const Function &function) {
  return !function.isDeclaration() && !function.hasLocalLinkage() && function.getSubprogram();
}

std::vector<Function *> findExportedKernels(Module &crate) {
  std::vector<Function *> kernels;
  for (Function &function : crate)
    if (isPublic(function) && !isMangled(function) && !returnsValue(function))
      kernels.push_back(&function);
    else if (isPublic(function) && !isMangled(function))
      warn(placeOf(function) + "'" + function.getName() + "' returns a value, so it is no kernel");
  return kernels;
}

/// A function without `#[no_mangle]` gets its plain name here.
Expected<Function *> findNamedKernel(Module &crate, StringRef name) {
  Function *found = crate.getFunction(name);
  if (!found) {
    for (Function &function : crate) {
      if (!isPublic(function) || function.getSubprogram()->getName() != name)
        continue;
      if (std::exchange(found, &function))
        return failure("--kernels names '" + name + "', which several functions are called\n" +
                       "  note: put #[no_mangle] on the one that is meant");
    }
  }
  if (!found || !isPublic(*found))
    return failure("--kernels names '" + name + "', but the device side exports no such function" +
                   "\n  note: a kernel is a `#[no_mangle] pub extern \"C\" fn`");
  if (returnsValue(*found))
    return failure(placeOf(*found) + "kernel '" + name + "' must not return a value");
  found->setName(name);
  return found;
}

/// rustc passes a struct as an array of integers, which the function stores at once. LLVM would
/// take a large one apart element by element.
bool isLargeAggregate(const Argument &argument) {
  constexpr uint64_t kMostElements = 16;
  const Type *type = argument.getType();
  return type->isArrayTy() && type->getArrayNumElements() > kMostElements &&
         all_of(argument.users(), IsaPred<StoreInst>);
}

void copyInsteadOfStoring(Argument &value, Argument &address) {
  const DataLayout &layout = address.getParent()->getDataLayout();
  Type *type = value.getType();
  address.addAttr(Attribute::getWithByValType(type->getContext(), type));
  for (User *user : make_early_inc_range(value.users())) {
    auto *store = cast<StoreInst>(user);
    IRBuilder<>(store).CreateMemCpy(store->getPointerOperand(), store->getAlign(), &address,
                                    layout.getABITypeAlign(type), layout.getTypeAllocSize(type));
    store->eraseFromParent();
  }
}

} // namespace

Expected<std::vector<Function *>> findKernels(Module &crate, const Arguments &names) {
  if (names.empty())
    return findExportedKernels(crate);
  std::vector<Function *> kernels;
  for (const std::string &name : names) {
    Expected<Function *> kernel = findNamedKernel(crate, name);
    if (!kernel)
      return kernel.takeError();
    if (!is_contained(kernels, *kernel))
      kernels.push_back(*kernel);
  }
  return kernels;
}

void makeKernel(Function &function) {
  // To Rust a kernel is a function like any other, so its callers get a copy that stays one.
  if (!function.use_empty()) {
    ValueToValueMapTy values;
    Function *copy = CloneFunction(&function, values);
    copy->setLinkage(GlobalValue::InternalLinkage);
    function.replaceAllUsesWith(copy);
  }

  SmallVector<Type *> types;
  for (const Argument &argument : function.args())
    types.push_back(isLargeAggregate(argument) ? function.getType() : argument.getType());
  auto *type = FunctionType::get(function.getReturnType(), types, /*isVarArg=*/false);
  Function *kernel = Function::Create(type, GlobalValue::ExternalLinkage, "", function.getParent());
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  kernel->setSubprogram(function.getSubprogram());
  kernel->takeName(&function);
  kernel->splice(kernel->begin(), &function);
  for (auto [old, parameter] : zip(function.args(), kernel->args())) {
    if (old.getType() == parameter.getType())
      old.replaceAllUsesWith(&parameter);
    else
      copyInsteadOfStoring(old, parameter);
  }
  function.eraseFromParent();
}

bool isMangled(const GlobalValue &value) { return value.getName().starts_with("_R"); }

} // namespace vx::rust
