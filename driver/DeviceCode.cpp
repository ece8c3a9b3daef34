// Reads and links the modules of a device program, and hands the result to the passes.

#include "driver/DeviceCode.h"

#include "driver/DebugFile.h"
#include "driver/PortableCode.h"
#include "isa/image/FeatureNames.h"
#include "passes/ptx/Modules.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"

namespace vx {
namespace {

using namespace llvm;

/// With -fgpu-rdc, Clang renames a static variable that the host uses, and may leave device code
/// referring to the old name.
void mendRenamedStatics(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    const auto [oldName, suffix] = variable.getName().rsplit("__static__");
    GlobalVariable *stale = suffix.empty() ? nullptr : module.getNamedGlobal(oldName);
    if (stale && stale->isDeclaration())
      stale->replaceAllUsesWith(&variable);
  }
}

Expected<std::unique_ptr<Module>> readModule(MemoryBufferRef file, LLVMContext &context) {
  const StringRef name = file.getBufferIdentifier();
  std::unique_ptr<Module> module;
  if (Error error = readDeviceModule(file, context).moveInto(module))
    return error;

  const Triple &triple = module->getTargetTriple();
  if (!triple.empty() && triple.getArch() != Triple::nvptx64)
    return failure(name + ": device code must be IR for nvptx64, not for " + triple.str());
  std::string complaint;
  raw_string_ostream stream(complaint);
  if (verifyModule(*module, &stream))
    return failure(name + ": invalid IR: " + StringRef(complaint).split('\n').first);
  mendRenamedStatics(*module);
  return module;
}

/// LLVM's linker would report a clash too, but by its mangled name and without the files.
Error checkForClashes(const Module &module, StringMap<std::string> &definers) {
  const std::string &file = module.getModuleIdentifier();
  for (const GlobalValue &value : module.global_values()) {
    if (value.isDeclaration() || !value.hasExternalLinkage())
      continue;
    if (const auto [first, isNew] = definers.try_emplace(value.getName(), file); !isNew)
      return failure("device symbol '" + demangle(value.getName()) + "' is defined in both '" +
                     first->second + "' and '" + file + "'");
  }
  return Error::success();
}

Expected<std::unique_ptr<Module>> linkModules(ArrayRef<MemoryBufferRef> files,
                                              LLVMContext &context) {
  std::unique_ptr<Module> program;
  std::optional<Linker> linker;
  StringMap<std::string> definers;
  for (const MemoryBufferRef file : files) {
    auto module = readModule(file, context);
    if (!module)
      return module.takeError();
    if (Error error = checkForClashes(**module, definers))
      return error;
    if (!linker) {
      program = std::move(*module);
      linker.emplace(*program);
    } else if (linker->linkInModule(std::move(*module))) {
      return failure("cannot link the device code of '" + file.getBufferIdentifier() + "'");
    }
  }
  if (!program)
    return std::make_unique<Module>("empty", context);
  ptx::refitCalls(*program);
  return program;
}

/// Without a handler, LLVM ends the process at its first error.
void collectDiagnostic(const DiagnosticInfo *diagnostic, void *errors) {
  std::string message;
  raw_string_ostream stream(message);
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  if (diagnostic->getSeverity() == DS_Error)
    *static_cast<std::string *>(errors) += message + '\n';
  else if (diagnostic->getSeverity() == DS_Warning &&
           diagnostic->getKind() != DK_OptimizationFailure)
    warn(StringRef(message).rtrim());
}

DeviceOptions deviceOptions(const Invocation &invocation) {
  DeviceOptions options;
  options.library = invocation.installation.file("lib/vxcc/device.bc");
  options.features = isa::featuresOfTarget(invocation.options.target).value_or(isa::kAllFeatures);
  options.optLevel = deviceOptLevel(invocation.options);
  options.keepLines = invocation.options.hasDebugInfo || invocation.options.debugsDevice ||
                      invocation.options.hasLineInfo;
  options.independentThreads =
      StringSwitch<IndependentThreads>(invocation.options.independentThreads)
          .Case("always", IndependentThreads::Always)
          .Case("never", IndependentThreads::Never)
          .Default(IndependentThreads::WhereNeeded);
  options.exportsStatics = invocation.options.goal == Goal::DeviceCode;
  options.inspection = invocation.options.inspection;
  return options;
}

Expected<DeviceCode> compileModule(Module &module, DeviceOptions options, DeviceOutput output) {
  if (output == DeviceOutput::Portable)
    return DeviceCode{writePortableCode(module, options), {}};
  applyPortableOptions(module, options);
  if (output != DeviceOutput::Nvvm)
    if (Error error = lowerToVortex(module, options))
      return error;

  SmallString<0> contents;
  raw_svector_ostream stream(contents);
  if (output == DeviceOutput::Nvvm || output == DeviceOutput::Ir) {
    module.print(stream, nullptr);
    return DeviceCode{contents.str().str(), {}};
  }
  const auto type = output == DeviceOutput::Assembly ? CodeGenFileType::AssemblyFile
                                                     : CodeGenFileType::ObjectFile;
  Expected<DeviceProgram> program = emitVortexCode(module, options, type, stream);
  if (!program)
    return program.takeError();
  if (type == CodeGenFileType::ObjectFile && options.keepLines)
    mendFrameDistances(contents);
  return DeviceCode{contents.str().str(), std::move(*program)};
}

} // namespace

Expected<DeviceCode> compileDeviceCode(const Invocation &invocation,
                                       ArrayRef<MemoryBufferRef> modules, DeviceOutput output) {
  std::string errors;
  LLVMContext llvmContext;
  llvmContext.setDiagnosticHandlerCallBack(collectDiagnostic, &errors);
  auto module = linkModules(modules, llvmContext);
  Expected<DeviceCode> code = module ? compileModule(**module, deviceOptions(invocation), output)
                                     : Expected<DeviceCode>(module.takeError());
  if (!errors.empty())
    return joinErrors(failure(errors), code.takeError());
  return code;
}

Expected<Arguments> listKernels(MemoryBufferRef bitcode) {
  LLVMContext context;
  auto module = getLazyBitcodeModule(bitcode, context);
  if (!module)
    return module.takeError();
  Arguments names;
  for (const Function &function : **module)
    if (!function.isDeclaration() && function.getCallingConv() == CallingConv::PTX_Kernel)
      names.push_back(function.getName().str());
  return names;
}

unsigned deviceOptLevel(const Options &options) {
  const bool isDebugged = options.debugsDevice && !options.optimisesDebugCode;
  return isDebugged || options.optLevel == "0" ? 0 : 3;
}

} // namespace vx
