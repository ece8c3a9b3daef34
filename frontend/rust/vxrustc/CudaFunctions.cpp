// Rust's kernels and CUDA's are in different images. Code can be in both, but a `__device__`
// variable cannot, so a function that uses one is refused.

#include "frontend/rust/vxrustc/CudaFunctions.h"

#include "driver/RelocatableCode.h"
#include "passes/Target.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace vx::rust {
namespace {

using namespace llvm;

Expected<std::unique_ptr<Module>> mergeUnits(ArrayRef<RelocatableUnit> units,
                                             const Module &program) {
  auto merged = std::make_unique<Module>("cuda", program.getContext());
  for (const RelocatableUnit &unit : units) {
    auto module = parseBitcodeFile({unit.bitcode, unit.origin}, program.getContext());
    if (!module)
      return createFileError(unit.origin, module.takeError());
    if (Linker::linkModules(*merged, std::move(*module)))
      return failure("cannot link the device code of '" + unit.origin + "'");
  }
  // Lists such as llvm.used would come along, and bring all that they name.
  for (GlobalVariable &variable : make_early_inc_range(merged->globals()))
    if (variable.hasAppendingLinkage())
      variable.eraseFromParent();
  return merged;
}

Error compareDeclarations(const Module &program, const Module &cuda) {
  for (const Function &declared : program) {
    const Function *defined = cuda.getFunction(declared.getName());
    if (declared.isDeclaration() && defined && !defined->isDeclaration() &&
        defined->getFunctionType() != declared.getFunctionType())
      return failure("Rust and CUDA disagree on the type of '" + declared.getName() +
                     "'\n  note: they pass structs differently, so use a pointer for one");
  }
  return Error::success();
}

bool holdsState(const GlobalVariable &variable) {
  return !variable.isDeclaration() && variable.getAddressSpace() != kSharedAddressSpace &&
         (!variable.isConstant() || variable.isExternallyInitialized());
}

} // namespace

Error linkCudaFunctions(Module &program, const Arguments &files) {
  Expected<std::vector<RelocatableUnit>> units = readUnlinkedUnits(files);
  if (!units || units->empty())
    return units.takeError();
  auto cuda = mergeUnits(*units, program);
  if (!cuda)
    return cuda.takeError();
  if (Error error = compareDeclarations(program, **cuda))
    return error;

  StringSet<> ownVariables;
  for (const GlobalVariable &variable : program.globals())
    if (!variable.isDeclaration())
      ownVariables.insert(variable.getName());
  if (Linker::linkModules(program, std::move(*cuda), Linker::LinkOnlyNeeded))
    return failure("cannot link Rust's device code with CUDA's");
  for (const GlobalVariable &variable : program.globals())
    if (holdsState(variable) && !ownVariables.contains(variable.getName()))
      return failure("Rust kernels cannot reach the CUDA variable '" +
                     demangle(variable.getName()) + "'\n  note: pass its address as an argument");
  return Error::success();
}

} // namespace vx::rust
