// Runs single steps of the device compiler on a file of IR, for tests and for debugging. It
// verifies the code after each.
//
//   vx-opt -passes=kargs-unpack,lay-out-shared kernel.ll

#include "isa/image/FeatureNames.h"
#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/codegen/CodeGen.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

/// The steps that a name stands for.
SmallVector<StringRef> expandGroup(StringRef name) {
  if (name == "divergence")
    return {"serialize-calls", "normalize-flow", "guard-branches"};
  if (name == "lower")
    return to_vector(map_range(vx::loweringPipeline(), [](const auto &pass) { return pass.name; }));
  return {name};
}

Error runNamedStep(Module &module, StringRef name, const vx::DeviceOptions &options) {
  const auto hasName = [&](const auto &step) { return step.name == name; };
  const auto *pass = find_if(vx::loweringPipeline(), hasName);
  const auto *step = find_if(vx::functionSteps(), hasName);

  vx::ErrorCollector errors(module.getContext());
  if (pass != vx::loweringPipeline().end()) {
    vx::runStep(name, module, options.inspection, [&] { pass->run(module, options); });
  } else if (step != vx::functionSteps().end()) {
    for (Function &function : module)
      if (!function.isDeclaration())
        vx::runStep(name, function, options.inspection, [&] { step->run(function); });
  } else if (is_contained(vx::machineStepNames(), name)) {
    return createStringError("'" + name +
                             "' works on machine code, so only -emit-assembly runs it");
  } else {
    return createStringError("unknown step '" + name + "'");
  }
  return errors.take();
}

} // namespace

int main(int argc, char **argv) {
  const InitLLVM init(argc, argv);
  // LLVM has options of these names for its own passes.
  for (const StringRef name : {"print-before", "print-after"})
    cl::getRegisteredOptions().lookup(name)->removeArgument();

  cl::opt<std::string> input(cl::Positional, cl::desc("<IR file>"), cl::init("-"));
  cl::list<std::string> passes("passes", cl::CommaSeparated,
                               cl::desc("Steps on IR, or the groups 'lower' and 'divergence'"));
  cl::opt<std::string> library("library", cl::desc("The device library, as bitcode or text"));
  cl::opt<std::string> target("vortex", cl::init("native"), cl::desc("The target, as in vxcc"));
  cl::opt<bool> emitAssembly("emit-assembly", cl::desc("Generate code after the passes"));
  cl::list<std::string> printBefore("print-before", cl::CommaSeparated,
                                    cl::desc("Print the code before these steps, or 'all'"));
  cl::list<std::string> printAfter("print-after", cl::CommaSeparated,
                                   cl::desc("Print the code after these steps, or 'all'"));
  cl::list<std::string> functions("print-function", cl::CommaSeparated,
                                  cl::desc("Print only functions with this in their names"));
  cl::opt<bool> verifyEach("verify-each", cl::init(true),
                           cl::desc("Verify the code after each step; on by default"));
  cl::ParseCommandLineOptions(argc, argv);

  const ExitOnError check("error: ");
  const std::optional<vx::isa::Features> features = vx::isa::featuresOfTarget(target);
  if (!features) {
    errs() << "error: unknown target '" << target << "'\n";
    return 1;
  }
  const vx::DeviceOptions options{.library = library,
                                  .features = *features,
                                  .inspection = {printBefore, printAfter, functions, verifyEach}};
  check(vx::checkStepNames(options.inspection));

  LLVMContext context;
  SMDiagnostic parseError;
  const std::unique_ptr<Module> module = parseIRFile(input, parseError, context);
  if (!module) {
    parseError.print(argv[0], errs());
    return 1;
  }
  if (verifyEach && verifyModule(*module, &errs()))
    check(createStringError("'" + input + "' holds invalid IR"));

  for (const std::string &group : passes)
    for (const StringRef name : expandGroup(group))
      check(runNamedStep(*module, name, options));
  if (emitAssembly)
    check(vx::emitVortexCode(*module, options, CodeGenFileType::AssemblyFile, outs()));
  else
    module->print(outs(), nullptr);
  return 0;
}
