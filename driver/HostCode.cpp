// Clang registers a file's kernels only if it is given their binary. To let the two passes run side
// by side, the host pass gets a placeholder, which is replaced here before the code is optimised.

#include "driver/HostCode.h"

#include "driver/DeviceCode.h"
#include "driver/RelocatableCode.h"
#include "driver/Sections.h"
#include "frontend/cuda/ManagedVariables.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace vx {
namespace {

using namespace llvm;

constexpr unsigned kKernelNameOperand = 2;
constexpr unsigned kWrapperImageOperand = 2;

std::vector<StringRef> registeredKernels(const Module &module) {
  std::vector<StringRef> names;
  if (const Function *registration = module.getFunction("__cudaRegisterFunction"))
    for (const User *call : registration->users())
      if (StringRef name; llvm::isa<CallBase>(call) &&
                          getConstantStringInfo(call->getOperand(kKernelNameOperand), name))
        names.push_back(name);
  return names;
}

bool mentionsLambda(StringRef name) {
  const std::string text = demangle(name.split("__intern__").first);
  return StringRef(text).contains("'lambda") || StringRef(text).contains("$_");
}

/// A kernel that the device lacks only fails to launch. But lambdas are numbered in order, so if
/// one side sees a lambda that the other does not, a launch may reach the kernel of its neighbour.
Error compareKernels(const Module &module, const Arguments &deviceKernels, StringRef source) {
  StringSet<> deviceOnly(from_range, deviceKernels);
  const std::vector<StringRef> hostKernels = registeredKernels(module);
  std::vector<StringRef> hostOnly;
  for (const StringRef name : hostKernels)
    if (!deviceOnly.erase(name))
      hostOnly.push_back(name);

  const bool deviceHasStrayLambda = any_of(deviceOnly.keys(), mentionsLambda);
  for (const StringRef name : reverse(hostOnly)) {
    const std::string kernel = "kernel '" + demangle(name.split("__intern__").first) + "'";
    if (deviceHasStrayLambda && mentionsLambda(name))
      return failure(source + ": host and device disagree on the name of " + kernel +
                     "\n  note: lambdas are numbered in order, so one that depends on "
                     "__CUDA_ARCH__ must come after those given to kernels");
    warn(source + ": " + kernel + " is missing from the device code, so launching it will fail");
  }
  return Error::success();
}

GlobalVariable *addBytes(Module &module, StringRef bytes, const Twine &name) {
  Constant *contents = ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
  return new GlobalVariable(module, contents->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, contents, name);
}

GlobalVariable *addImage(Module &module, StringRef image, const Twine &name) {
  GlobalVariable *variable = addBytes(module, image, name);
  variable->setSection(kImageSection);
  variable->setAlignment(Align(kEmbeddedImageAlignment));
  return variable;
}

void replacePlaceholder(GlobalVariable &placeholder, StringRef image) {
  placeholder.replaceAllUsesWith(addImage(*placeholder.getParent(), image, "__vx_image"));
  placeholder.eraseFromParent();
}

/// Lets libvortex.a find libvortex.so whoever links the object.
void defineLibraryDirectory(Module &module, const Installation &installation) {
  constexpr StringRef kName = "__vx_library_dir";
  GlobalVariable *variable = addBytes(module, installation.file("lib") + '\0', kName);
  variable->setLinkage(GlobalValue::WeakAnyLinkage);
  variable->setVisibility(GlobalValue::HiddenVisibility);
  variable->setComdat(module.getOrInsertComdat(kName));
}

/// NVIDIA's runtime has all the other functions, and would take the image for a damaged one.
void requireOwnRuntime(Module &module) {
  Function *registration = module.getFunction("__cudaRegisterFatBinary");
  if (!registration)
    return;
  const FunctionCallee marker = module.getOrInsertFunction(
      "__cudaRegister_this_object_of_vxcc_needs_its_libcudart_not_NVIDIAs",
      Type::getVoidTy(module.getContext()));
  for (User *call : registration->users())
    CallInst::Create(marker, "", cast<Instruction>(call)->getIterator());
}

/// Clang registers the kernels after the file's own constructors, which may well launch one.
void registerBeforeConstructors(Module &module) {
  constexpr unsigned kBeforeAnyUserPriority = 100;
  const Function *registration = module.getFunction("__cuda_module_ctor");
  transformGlobalCtors(module, [&](Constant *entry) -> Constant * {
    auto *fields = cast<ConstantStruct>(entry);
    if (fields->getOperand(1) != registration)
      return entry;
    Constant *priority = ConstantInt::get(fields->getOperand(0)->getType(), kBeforeAnyUserPriority);
    return ConstantStruct::get(fields->getType(), priority, fields->getOperand(1),
                               fields->getOperand(2));
  });
}

/// Clang's parallel regions run in LLVM's OpenMP library. If GCC's is linked too, it would answer
/// omp_get_thread_num and the like, unless these ask for the symbol version that only LLVM's has.
void bindOpenMpCalls(Module &module) {
  if (!module.getModuleFlag("openmp"))
    return;
  for (const Function &function : module)
    if (const StringRef name = function.getName();
        function.isDeclaration() && name.starts_with("omp_"))
      module.appendModuleInlineAsm((".symver " + name + ", " + name + "@VERSION").str());
}

Error embedImage(Module &module, const HostCodeJob &job, StringRef file) {
  std::string problem;
  const auto image = isa::readImage(arrayRefFromStringRef(file), problem);
  if (!image || image->version == 0)
    return failure(job.deviceCode + ": " + (image ? "vxcc did not make this image" : problem));
  Arguments kernels;
  for (const isa::Kernel &kernel : image->kernels)
    kernels.push_back(kernel.name);
  if (Error error = compareKernels(module, kernels, job.source))
    return error;

  // A file with no kernel and no variable registers nothing.
  if (GlobalVariable *wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper")) {
    Value *placeholder = wrapper->getInitializer()->getOperand(kWrapperImageOperand);
    replacePlaceholder(*cast<GlobalVariable>(placeholder), file);
  }
  return Error::success();
}

Error embedBitcode(Module &module, const HostCodeJob &job, MemoryBufferRef bitcode) {
  Expected<Arguments> kernels = listKernels(bitcode);
  if (!kernels)
    return kernels.takeError();
  if (Error error = compareKernels(module, *kernels, job.source))
    return error;

  // Clang names these after the source file's path as given, which two objects may share.
  for (Function &function : module)
    if (function.getName().starts_with("__cudaRegisterLinkedBinary"))
      function.setName(registrationFunction(job.unitId));
  for (GlobalAlias &alias : make_early_inc_range(module.aliases()))
    if (alias.getName().starts_with("__fatbinwrap"))
      alias.eraseFromParent();

  const std::string unit = packUnit(job.unitId, bitcode.getBuffer());
  embedBufferInModule(module, MemoryBufferRef(unit, job.source), kBitcodeSection);
  return Error::success();
}

Error writeModule(const Invocation &invocation, Module &module, const std::string &output) {
  defineLibraryDirectory(module, invocation.installation);
  requireOwnRuntime(module);
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return writeFile(output, bitcode);
}

Error rewriteModule(const Invocation &invocation, const std::string &input,
                    const std::string &output, function_ref<Error(Module &)> change) {
  auto file = readFile(input);
  if (!file)
    return file.takeError();
  LLVMContext llvmContext;
  auto module = parseBitcodeFile(**file, llvmContext);
  if (!module)
    return createFileError(input, module.takeError());
  if (Error error = change(**module))
    return error;
  return writeModule(invocation, **module, output);
}

} // namespace

Error finishHostCode(const Invocation &invocation, const HostCodeJob &job) {
  return rewriteModule(invocation, job.input, job.output, [&](Module &module) -> Error {
    if (Error error = redirectManagedVariables(module))
      return error;
    registerBeforeConstructors(module);
    bindOpenMpCalls(module);
    // Its directives would clash with those of the compiler that takes the assembly.
    if (invocation.options.wrapsObjectInCxx)
      StripDebugInfo(module);
    if (job.deviceCode.empty())
      return Error::success();
    auto file = readFile(job.deviceCode);
    if (!file)
      return file.takeError();
    return job.unitId.empty() ? embedImage(module, job, (*file)->getBuffer())
                              : embedBitcode(module, job, **file);
  });
}

Error writeDeviceLinkCode(const Invocation &invocation, const std::string &image,
                          const Arguments &unitIds, const std::string &output) {
  auto file = readFile(image);
  if (!file)
    return file.takeError();
  const std::string stub = invocation.installation.file("lib/vxcc/device-link.bc");
  return rewriteModule(invocation, stub, output, [&](Module &module) {
    replacePlaceholder(*module.getNamedGlobal("linkedImage"), (*file)->getBuffer());
    Function *registerUnit = module.getFunction("registerUnit");
    registerUnit->setLinkage(GlobalValue::InternalLinkage);
    // Weak, since a library and the program that uses it may each have had a device link.
    for (const std::string &id : unitIds)
      GlobalAlias::create(GlobalValue::WeakAnyLinkage, registrationFunction(id), registerUnit)
          ->setVisibility(GlobalValue::HiddenVisibility);
    return Error::success();
  });
}

Error writeImageCode(const Invocation &invocation, const std::string &image,
                     const std::string &symbol, const std::string &output) {
  auto file = readFile(image);
  if (!file)
    return file.takeError();
  LLVMContext llvmContext;
  Module module(symbol, llvmContext);
  module.setTargetTriple(Triple(sys::getDefaultTargetTriple()));
  GlobalVariable *variable = addImage(module, (*file)->getBuffer(), symbol);
  variable->setLinkage(GlobalValue::ExternalLinkage);
  variable->setVisibility(GlobalValue::HiddenVisibility);
  return writeModule(invocation, module, output);
}

} // namespace vx
