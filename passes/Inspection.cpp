// The headings are those of LLVM's own dumps, so tools that split or compare those work here too.

#include "passes/Inspection.h"

#include "passes/Diagnostics.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace vx {
namespace {

bool isNamed(StringRef step, ArrayRef<std::string> steps) {
  return is_contained(steps, step) || is_contained(steps, kEveryStep);
}

bool isShown(StringRef function, const Inspection &inspection) {
  const std::string name = demangle(function);
  const auto isPart = [&](StringRef part) { return StringRef(name).contains(part); };
  return inspection.functions.empty() || any_of(inspection.functions, isPart);
}

template <class AnyFunction>
void print(const AnyFunction &function, const Twine &when, const Inspection &inspection) {
  if (!isShown(function.getName(), inspection))
    return;
  errs() << "; *** IR Dump " << when << " on " << function.getName() << " ***\n";
  function.print(errs());
}

void print(const Module &module, const Twine &when, const Inspection &inspection) {
  if (inspection.functions.empty()) {
    errs() << "; *** IR Dump " << when << " on [module] ***\n" << module;
    return;
  }
  for (const Function &function : module)
    if (!function.isDeclaration())
      print(function, when, inspection);
}

// These write to stderr at once, since the code generator may crash on what they find.
bool isValid(const Module &module) { return !verifyModule(module, &errs()); }
bool isValid(const Function &function) { return !verifyFunction(function, &errs()); }
bool isValid(const MachineFunction &function) {
  return function.verify(/*p=*/nullptr, /*Banner=*/nullptr, &errs(), /*AbortOnError=*/false);
}

template <class Code>
void inspect(StringRef step, const Code &code, LLVMContext &context, const Inspection &inspection,
             function_ref<void()> work) {
  if (isNamed(step, inspection.printBefore))
    print(code, "Before " + step, inspection);
  {
    const TimeTraceScope scope(step);
    work();
  }
  if (isNamed(step, inspection.printAfter))
    print(code, "After " + step, inspection);
  // A step that has refused the program need not finish its work.
  const bool hasFailed = context.getDiagHandlerPtr()->HasErrors;
  if (inspection.verifiesEach && !hasFailed && !isValid(code))
    reportError(context, "internal error: the code is invalid after the step '" + step + "'");
}

} // namespace

void runStep(StringRef name, const Module &code, const Inspection &inspection,
             function_ref<void()> work) {
  inspect(name, code, code.getContext(), inspection, work);
}

void runStep(StringRef name, const Function &code, const Inspection &inspection,
             function_ref<void()> work) {
  inspect(name, code, code.getContext(), inspection, work);
}

void runStep(StringRef name, const MachineFunction &code, const Inspection &inspection,
             function_ref<void()> work) {
  inspect(name, code, code.getFunction().getContext(), inspection, work);
}

} // namespace vx
