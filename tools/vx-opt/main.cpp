// Runs single passes of the device compiler on a file of IR, for tests and for debugging.
//
//   vx-opt -passes=kargs-unpack,lay-out-shared kernel.ll

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/divergence/Divergence.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

void runDivergence(Module &module, const vx::DeviceOptions &) {
  for (Function &function : module)
    if (!function.isDeclaration())
      vx::handleDivergence(function);
}

/// The passes that a name stands for; none if it is unknown.
ArrayRef<vx::NamedPass> findPasses(StringRef name) {
  static constexpr vx::NamedPass kDivergence{"divergence", runDivergence};
  if (name == kDivergence.name)
    return kDivergence;
  if (name == "lower")
    return vx::loweringPipeline();
  for (const vx::NamedPass &pass : vx::loweringPipeline())
    if (name == pass.name)
      return pass;
  return {};
}

Error runPasses(Module &module, ArrayRef<std::string> names, const vx::DeviceOptions &options) {
  vx::ErrorCollector errors(module.getContext());
  for (const std::string &name : names) {
    const ArrayRef<vx::NamedPass> passes = findPasses(name);
    if (passes.empty())
      return createStringError("unknown pass '" + name + "'");
    for (const vx::NamedPass &pass : passes) {
      pass.run(module, options);
      if (errors.any())
        return errors.take();
      if (verifyModule(module, &errs()))
        return createStringError("pass '" + pass.name + "' has left invalid IR");
    }
  }
  return Error::success();
}

} // namespace

int main(int argc, char **argv) {
  const InitLLVM init(argc, argv);
  cl::opt<std::string> input(cl::Positional, cl::desc("<IR file>"), cl::init("-"));
  cl::list<std::string> passes("passes", cl::CommaSeparated,
                               cl::desc("Steps of the pipeline, 'lower' for all, or 'divergence'"));
  cl::opt<std::string> library("library", cl::desc("The device library, as bitcode or text"));
  cl::opt<bool> emitAssembly("emit-assembly", cl::desc("Generate code after the passes"));
  cl::ParseCommandLineOptions(argc, argv);

  LLVMContext context;
  SMDiagnostic parseError;
  const std::unique_ptr<Module> module = parseIRFile(input, parseError, context);
  if (!module) {
    parseError.print(argv[0], errs());
    return 1;
  }

  const ExitOnError check("error: ");
  const vx::DeviceOptions options{.library = library};
  check(runPasses(*module, passes, options));
  if (emitAssembly)
    check(vx::emitVortexCode(*module, options, CodeGenFileType::AssemblyFile, outs()));
  else
    module->print(outs(), nullptr);
  return 0;
}
