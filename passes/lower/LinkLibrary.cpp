// Links in as much of the device library as the program needs, after turning NVVM's intrinsics and
// LLVM's mathematical ones into calls to it. What comes in may need more, so this repeats.
//
// It happens twice. Scalar functions come before the optimiser, which inlines and folds them.
// Convergent intrinsics (barriers, shuffles, votes) wait until after it, so that the scheduling of
// independent threads still finds them whole. A target that needs software forms adds a third time.

#include "passes/Attributes.h"
#include "passes/Diagnostics.h"
#include "passes/Inline.h"
#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Passes.h"
#include "passes/Primitives.h"
#include "passes/lower/Library.h"
#include "passes/ptx/Modules.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace vx {
namespace {

enum class Intrinsics { Scalar, All };

std::unique_ptr<Module> openLibrary(Module &program, StringRef path) {
  SMDiagnostic error;
  std::unique_ptr<Module> library = getLazyIRFileModule(path, error, program.getContext());
  if (!library) {
    reportError(program.getContext(),
                "cannot read the device library " + path + ": " + error.getMessage());
    return nullptr;
  }
  library->setTargetTriple(program.getTargetTriple());
  library->setDataLayout(program.getDataLayout());
  for (Function &function : *library)
    if (!function.isDeclaration())
      function.addFnAttr(kFromLibrary);
  for (GlobalVariable &variable : library->globals())
    variable.addAttribute(kFromLibrary);
  return library;
}

void lowerToLibraryCalls(Module &program, const Module &library, Intrinsics which) {
  for (Function &function : program) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->getName().contains("nvvm"))
        lowerMathCall(instruction);
      else if (which == Intrinsics::All || !callee->isConvergent() || !callee->isIntrinsic())
        lowerNvvmCall(*call, library);
    }
  }
}

/// See __vx_has_feature in runtime/device/Primitives.h.
void answerFeatureQueries(Module &program, isa::Features features) {
  Function *query = program.getFunction("__vx_has_feature");
  if (!query)
    return;
  FunctionSet askers;
  for (User *user : make_early_inc_range(query->users())) {
    auto *call = dyn_cast<CallInst>(user);
    const auto *number = call ? dyn_cast<ConstantInt>(call->getArgOperand(0)) : nullptr;
    if (!number)
      continue;
    askers.insert(call->getFunction());
    const bool answer = features.has(static_cast<isa::Feature>(number->getZExtValue()));
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), answer));
    call->eraseFromParent();
  }
  for (Function *asker : askers)
    runLlvmPasses(*asker, "instsimplify,simplifycfg");
}

bool needsAnythingFrom(const Module &library, const Module &program) {
  return any_of(program.global_values(), [&](const GlobalValue &wanted) {
    const GlobalValue *offered = library.getNamedValue(wanted.getName());
    return wanted.isDeclaration() && offered && !offered->isDeclaration() &&
           !offered->hasLocalLinkage();
  });
}

/// The linker may give a result's struct the name of another with the same members. The calls that
/// were made before then no longer fit, and could not be inlined.
void refitCalls(Function &function) {
  FunctionType *type = function.getFunctionType();
  const auto *result = dyn_cast<StructType>(type->getReturnType());
  for (User *user : function.users()) {
    auto *call = dyn_cast<CallInst>(user);
    auto *expected = call ? dyn_cast<StructType>(call->getType()) : nullptr;
    if (result && expected && result->isLayoutIdentical(expected) &&
        call->getCalledOperand() == &function &&
        call->getFunctionType()->params() == type->params() &&
        all_of(call->users(), IsaPred<ExtractValueInst>))
      call->mutateFunctionType(type);
  }
}

/// Returns whether anything came in.
bool linkLibrary(Module &program, const DeviceOptions &options, Intrinsics which) {
  StringSet<> linked;
  while (std::unique_ptr<Module> library = openLibrary(program, options.library)) {
    answerFeatureQueries(program, options.features);
    lowerToLibraryCalls(program, *library, which);
    if (!needsAnythingFrom(*library, program))
      break;
    const auto remember = [&](Module &, const StringSet<> &names) {
      linked.insert_range(names.keys());
    };
    if (Linker::linkModules(program, std::move(library), Linker::LinkOnlyNeeded, remember))
      break;
  }
  for (const StringRef name : linked.keys()) {
    auto *object = dyn_cast_or_null<GlobalObject>(program.getNamedValue(name));
    if (!object || object->isDeclaration() || object->hasAppendingLinkage())
      continue;
    object->setComdat(nullptr);
    auto *function = dyn_cast<Function>(object);
    if (function)
      refitCalls(*function);
    // Copies and fills in device code launch kernels of the library.
    if (function && function->getCallingConv() == CallingConv::PTX_Kernel)
      markKernel(*function);
    else
      object->setLinkage(GlobalValue::InternalLinkage);
  }
  ptx::refitCalls(program);
  annotatePrimitives(program);
  return !linked.empty();
}

/// The code generator computes a small float that the target lacks in float. It converts by calling
/// these, which must therefore be there.
struct Helper {
  StringLiteral name;
  Type::TypeID result;
  Type::TypeID source;
};

constexpr Helper kBfloatHelpers[] = {{"__truncsfbf2", Type::BFloatTyID, Type::FloatTyID},
                                     {"__truncdfbf2", Type::BFloatTyID, Type::DoubleTyID}};
constexpr Helper kHalfHelpers[] = {{"__truncsfhf2", Type::HalfTyID, Type::FloatTyID},
                                   {"__truncdfhf2", Type::HalfTyID, Type::DoubleTyID},
                                   {"__extendhfsf2", Type::FloatTyID, Type::HalfTyID}};

void demandHelpers(Module &module, Type::TypeID smallFloat, ArrayRef<Helper> helpers) {
  const auto isSmall = [&](const Value *value) {
    return value->getType()->getScalarType()->getTypeID() == smallFloat;
  };
  const auto usesIt = [&](const Instruction &instruction) {
    return isSmall(&instruction) || any_of(instruction.operand_values(), isSmall);
  };
  if (none_of(module, [&](Function &function) { return any_of(instructions(function), usesIt); }))
    return;
  LLVMContext &context = module.getContext();
  for (const auto &[name, result, source] : helpers) {
    FunctionCallee helper = module.getOrInsertFunction(
        name, Type::getPrimitiveType(context, result), Type::getPrimitiveType(context, source));
    appendToCompilerUsed(module, cast<GlobalValue>(helper.getCallee()));
  }
}

void linkAfterOptimizer(Module &module, const DeviceOptions &options) {
  if (!linkLibrary(module, options, Intrinsics::All))
    return;
  retarget(module, options);
  runLlvmPasses(module, options.optLevel == 0 ? "always-inline" : "cgscc(inline),globaldce");
}

} // namespace

void linkScalarLibrary(Module &module, const DeviceOptions &options) {
  linkLibrary(module, options, Intrinsics::Scalar);
}

void linkConvergentLibrary(Module &module, const DeviceOptions &options) {
  demandHelpers(module, Type::BFloatTyID, kBfloatHelpers);
  linkAfterOptimizer(module, options);
}

void linkSoftwareForms(Module &module, const DeviceOptions &options) {
  if ((isa::kEmulatedFeatures - options.features).empty())
    return;
  demandHelpers(module, Type::HalfTyID, kHalfHelpers);
  linkAfterOptimizer(module, options);
}

} // namespace vx
