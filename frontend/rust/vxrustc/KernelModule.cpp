// Adds to rustc's IR what stable Rust cannot say: which functions are kernels, which calls are
// NVVM's intrinsics, which memory is shared, and that calls are convergent.
//
// That last is why the crates arrive unoptimised. Given a barrier between two tests of one
// condition, both rustc's optimiser and an LLVM that does not know better make two barriers of it,
// one on each side of a branch on which the lanes disagree.

#include "frontend/rust/vxrustc/KernelModule.h"

#include "frontend/rust/vxrustc/CudaFunctions.h"
#include "frontend/rust/vxrustc/Kernels.h"
#include "frontend/rust/vxrustc/Signatures.h"
#include "passes/Target.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace vx::rust {
namespace {

using namespace llvm;

constexpr StringLiteral kStaticShared = "__vx_static_shared";
constexpr StringLiteral kDynamicShared = "__vx_dynamic_shared";

/// Function bodies are read only when they are wanted.
Expected<std::unique_ptr<Module>> openCrate(const std::string &path, LLVMContext &context) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  auto module = getOwningLazyBitcodeModule(std::move(*file), context);
  if (!module)
    return createFileError(path, module.takeError());
  return module;
}

/// Rust does not inline these across crates either, and copies of `core::fmt` only cost time.
void keepOutOfLine(Module &crate) {
  for (Function &function : crate)
    if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::AlwaysInline) &&
        !function.hasFnAttribute(Attribute::InlineHint))
      function.addFnAttr(Attribute::NoInline);
}

/// The linker would take the kernel for the function, and `free` or `memcmp` would stop working.
Error checkKernelNames(const Module &program, const Module &crate) {
  for (const Function &kernel : program)
    if (kernel.getCallingConv() == CallingConv::PTX_Kernel && crate.getFunction(kernel.getName()))
      return failure(placeOf(kernel) + "kernel '" + kernel.getName() +
                     "' needs another name, since a library function has that one");
  return Error::success();
}

enum class Origin { Program, StandardLibrary };

/// The program's crates come in whole, since only `core` calls the panic handler, and only `alloc`
/// the allocator.
Error linkCrates(Module &program, const Arguments &paths, Origin origin) {
  for (const std::string &path : paths) {
    auto crate = openCrate(path, program.getContext());
    if (!crate)
      return crate.takeError();
    if (Error error = checkKernelNames(program, **crate))
      return error;
    if (origin == Origin::StandardLibrary)
      keepOutOfLine(**crate);
    const auto flags = origin == Origin::Program ? Linker::None : Linker::LinkOnlyNeeded;
    if (Linker::linkModules(program, std::move(*crate), flags))
      return failure("cannot link the device code of '" + path + "'");
  }
  return Error::success();
}

/// A `#[no_mangle] static mut` is for the host to find, as a `__device__` variable is.
void exportVariables(Module &crate) {
  for (GlobalVariable &variable : crate.globals())
    if (variable.hasExternalLinkage() && variable.hasInitializer() && !variable.isConstant() &&
        !isMangled(variable))
      variable.setExternallyInitialized(true);
}

void allowFusing(Module &crate) {
  for (Function &function : crate)
    for (Instruction &instruction : instructions(function))
      if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                       instruction.getOpcode()))
        instruction.setHasAllowContract(true);
}

void declareIntrinsics(Module &program) {
  for (Function &function : program) {
    if (!function.isDeclaration() || !function.getName().starts_with("nvvm."))
      continue;
    function.setName("llvm." + function.getName().str());
    if (const Intrinsic::ID id = function.getIntrinsicID())
      function.setAttributes(
          Intrinsic::getAttributes(program.getContext(), id, function.getFunctionType()));
    for (User *call : function.users())
      if (auto *instruction = dyn_cast<CallInst>(call))
        instruction->setAttributes({});
  }
}

/// As Clang does for CUDA. The optimiser takes the mark off what turns out not to need it.
void markConvergent(Module &program) {
  for (Function &function : program) {
    if (!function.isDeclaration())
      function.setConvergent();
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && !call->getCalledFunction())
        call->setConvergent();
  }
}

uint64_t constantOperand(const CallInst &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

/// Each call of a marker becomes a variable. Its last operand is the alignment, and for static
/// memory its first is the size.
void declareSharedMemory(Module &program, StringRef markerName) {
  Function *marker = program.getFunction(markerName);
  if (!marker)
    return;
  const bool isStatic = markerName == kStaticShared;
  for (User *user : make_early_inc_range(marker->users())) {
    auto &call = *cast<CallInst>(user);
    Type *type = ArrayType::get(Type::getInt8Ty(program.getContext()),
                                isStatic ? constantOperand(call, 0) : 0);
    // vxcheck shows this name, which no other language's variable can have.
    const std::string name = isStatic && call.getDebugLoc()
                                 ? "shared! on line " + std::to_string(call.getDebugLoc().getLine())
                                 : "shared memory";
    auto *variable =
        new GlobalVariable(program, type, /*isConstant=*/false,
                           isStatic ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
                           isStatic ? UndefValue::get(type) : nullptr, name, nullptr,
                           GlobalValue::NotThreadLocal, kSharedAddressSpace);
    variable->setAlignment(Align(constantOperand(call, call.arg_size() - 1)));
    call.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(variable, call.getType()));
    call.eraseFromParent();
  }
}

Error writeBitcode(const Module &module, const std::string &path) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return writeFile(path, bitcode);
}

Error takeKernels(Module &crate, const RustOptions &options, const KernelModuleJob &job) {
  Expected<std::vector<Function *>> kernels = findKernels(crate, options.kernels);
  if (!kernels)
    return kernels.takeError();
  Expected<std::string> signatures = describeKernels(*kernels, options.crateName, job.imageSymbol);
  if (!signatures)
    return signatures.takeError();
  if (!job.describesVariables)
    stripNonLineTableDebugInfo(crate);
  for (Function *kernel : *kernels)
    makeKernel(*kernel);
  return writeFile(job.signatures, *signatures);
}

} // namespace

Error makeKernelModule(const RustOptions &options, const KernelModuleJob &job) {
  LLVMContext context;
  auto crate = openCrate(job.input, context);
  if (!crate)
    return crate.takeError();
  Module &program = **crate;
  if (Error error = program.materializeAll())
    return error;
  if (Error error = takeKernels(program, options, job))
    return error;
  exportVariables(program);

  if (Error error = linkCrates(program, job.crates, Origin::Program))
    return error;
  if (options.fusesMultiplyAdds)
    allowFusing(program);
  declareIntrinsics(program);
  markConvergent(program);
  declareSharedMemory(program, kStaticShared);
  declareSharedMemory(program, kDynamicShared);
  if (Error error = linkCrates(program, job.standardCrates, Origin::StandardLibrary))
    return error;
  if (Error error = linkCudaFunctions(program, job.cudaFiles))
    return error;
  return writeBitcode(program, job.output);
}

} // namespace vx::rust
