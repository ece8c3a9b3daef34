#include "passes/KernelInfo.h"

#include "passes/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kKernel = "vx-kernel";
constexpr StringLiteral kParameters = "vx-parameters";
constexpr StringLiteral kStaticShared = "vx-static-shared";
constexpr StringLiteral kDeclaredShared = "vx-declared-shared";
constexpr StringLiteral kExtraStack = "vx-extra-stack";
constexpr StringLiteral kSharedVariables = "vx-shared-variables";
constexpr StringLiteral kConstantBytes = "vx-constant-bytes";

SmallVector<uint32_t> numbersIn(const Function &function, StringRef attribute) {
  SmallVector<uint32_t> numbers;
  for (const StringRef text : split(function.getFnAttribute(attribute).getValueAsString(), ','))
    if (uint32_t number = 0; to_integer(text, number))
      numbers.push_back(number);
  return numbers;
}

uint32_t launchBound(const Function &kernel) {
  for (const StringRef attribute : {"nvvm.maxntid", "nvvm.reqntid"})
    if (const auto dimensions = numbersIn(kernel, attribute); !dimensions.empty())
      return product_of(dimensions);
  return 0;
}

} // namespace

void markKernel(Function &function) { function.addFnAttr(kKernel); }

void unmarkKernel(Function &function) { function.removeFnAttr(kKernel); }

bool isKernel(const Function &function) { return function.hasFnAttribute(kKernel); }

SmallVector<Function *> kernelsOf(Module &module) {
  SmallVector<Function *> kernels;
  for (Function &function : module)
    if (isKernel(function))
      kernels.push_back(&function);
  return kernels;
}

void recordParameters(Function &kernel, ArrayRef<isa::Parameter> parameters) {
  SmallVector<std::string> numbers;
  for (const isa::Parameter &parameter : parameters)
    numbers.append({utostr(parameter.offset), utostr(parameter.size)});
  kernel.addFnAttr(kParameters, join(numbers, ","));
}

void recordSharedBytes(Function &kernel, uint64_t staticBytes, uint64_t declaredBytes,
                       uint64_t declaredVariables) {
  kernel.addFnAttr(kStaticShared, utostr(staticBytes));
  kernel.addFnAttr(kDeclaredShared, utostr(declaredBytes));
  kernel.addFnAttr(kSharedVariables, utostr(declaredVariables));
}

void recordConstantBytes(Function &kernel, uint64_t bytes) {
  kernel.addFnAttr(kConstantBytes, utostr(bytes));
}

void recordExtraStack(Function &function, uint64_t bytes) {
  function.addFnAttr(kExtraStack, utostr(bytes));
}

uint64_t extraStackOf(const Function &function) {
  return function.getFnAttributeAsParsedInteger(kExtraStack);
}

isa::Kernel describeKernel(const Function &kernel) {
  isa::Kernel info;
  info.name = kernel.getName();
  const auto numbers = numbersIn(kernel, kParameters);
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
    info.parameters.push_back({numbers[i], numbers[i + 1]});
    info.argumentBytes = numbers[i] + numbers[i + 1];
  }
  info.staticSharedBytes = kernel.getFnAttributeAsParsedInteger(kStaticShared);
  info.declaredSharedBytes = kernel.getFnAttributeAsParsedInteger(kDeclaredShared);
  info.sharedVariables = kernel.getFnAttributeAsParsedInteger(kSharedVariables);
  info.constantBytes = kernel.getFnAttributeAsParsedInteger(kConstantBytes);
  info.architecture = kernel.getFnAttributeAsParsedInteger(kArchitectureAttribute);
  info.maxBlockThreads = launchBound(kernel);
  return info;
}

Callees calleesOf(Function &caller) {
  Callees callees;
  for (Instruction &instruction : instructions(caller)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->isInlineAsm())
      continue;
    if (auto *callee = dyn_cast<Function>(call->getCalledOperand())) {
      callees.functions.insert(callee);
    } else if (!std::exchange(callees.throughPointer, true)) {
      for (Function &candidate : *caller.getParent())
        if (!isKernel(candidate) && candidate.hasAddressTaken())
          callees.functions.insert(&candidate);
    }
  }
  return callees;
}

SetVector<Function *> functionsReachedFrom(Function &kernel) {
  SetVector<Function *> reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(calleesOf(*reached[next]).functions);
  return reached;
}

} // namespace vx
