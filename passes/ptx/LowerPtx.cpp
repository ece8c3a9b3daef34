// Replaces inline PTX with plain IR, NVVM's intrinsics and calls to the device library.
//
// This file binds an asm statement's operands to registers, and lets its blocks and branches reach
// into other statements. The instructions are rows of the tables that Forms.h describes. Errors are
// deferred, because libraries hold instructions of newer GPUs behind conditions that fold only
// after inlining.

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/ptx/Parser.h"
#include "passes/ptx/RawInstructions.h"
#include "passes/ptx/Statements.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace vx::ptx {
namespace {

/// What a function's asm statements leave to those after them.
struct Flow {
  Nesting nesting;
  Labels labels;
  /// Those whose label is not in their own statement.
  std::vector<Branch> farBranches;
};

const InlineAsm &assemblyOf(const CallInst &call) {
  return *cast<InlineAsm>(call.getCalledOperand());
}

class AsmLowering : private Statements {
public:
  AsmLowering(CallInst &call, Registers &registers, Flow &flow)
      : Statements(call, registers, flow.nesting, assemblyOf(call).hasSideEffects()), call(call),
        assembly(assemblyOf(call)), flow(flow) {}

  void run(unsigned serial) {
    if (Error error = lowerText(serial))
      deferError(builder, "invalid inline PTX: " + toString(std::move(error)));
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(collectOutputs());
    call.eraseFromParent();
  }

private:
  Error lowerText(unsigned serial) {
    if (Error error = bindOperands())
      return error;
    Expected<std::string> text = expandTemplate(assembly.getAsmString(), immediates, serial);
    if (!text)
      return text.takeError();
    Expected<std::vector<Statement>> statements = parse(*text);
    if (!statements)
      return statements.takeError();

    if (statements->empty() && clobbersMemory)
      keepAccessesInOrder();
    for (const Statement &statement : *statements)
      if (Error error = std::visit([&](const auto &kind) { return take(kind); }, statement))
        return error;
    for (const Branch &branch : branches)
      if (!labels.resolve(branch))
        flow.farBranches.push_back(branch);
    flow.labels.targets.merge(labels.targets);
    return Error::success();
  }

  /// LLVM numbers the outputs first and then the inputs. An input tied to an output shares its
  /// slot.
  Error bindOperands() {
    SmallVector<AllocaInst *> slots;
    const Use *argument = call.arg_begin();
    for (const InlineAsm::ConstraintInfo &constraint : assembly.ParseConstraints()) {
      const StringRef code = constraint.Codes.empty() ? StringRef() : constraint.Codes.front();
      if (constraint.Type == InlineAsm::isClobber) {
        clobbersMemory |= code == "{memory}";
        continue;
      }
      clobbersMemory |= constraint.isIndirect;
      Value *input = constraint.hasArg() ? argument++->get() : nullptr;
      Type *type = input ? input->getType() : outputType(outputs.size());
      if (!fitsRegister(type))
        return createStringError("operand " + Twine(slots.size()) + " does not fit a register");

      size_t tiedTo = 0;
      const bool isTied = !code.getAsInteger(10, tiedTo) && tiedTo < slots.size();
      AllocaInst *slot = isTied ? slots[tiedTo] : registers.createSlot(type);
      if (input)
        builder.CreateStore(reinterpret(builder, input, slot->getAllocatedType()), slot);
      else
        outputs.push_back(slot);
      slots.push_back(slot);
      immediates.push_back(textOf(code, input));
    }
    registers.setOperands(slots);
    return Error::success();
  }

  /// What stands for an operand in the PTX, if that is no register.
  static std::optional<std::string> textOf(StringRef constraint, const Value *value) {
    // Clang lets the host change any constant variable, which would hide its text from LLVM's
    // helper.
    const auto *string =
        dyn_cast_or_null<GlobalVariable>(value ? value->stripPointerCasts() : nullptr);
    if (constraint == "X" && string && string->hasInitializer()) {
      const auto *text = dyn_cast<ConstantDataArray>(string->getInitializer());
      return text && text->isCString() ? text->getAsCString().str() : "";
    }
    const auto *number = dyn_cast_or_null<ConstantInt>(value);
    if (!number || (constraint != "n" && constraint != "i"))
      return std::nullopt;
    return toString(number->getValue(), 10, /*Signed=*/number->getBitWidth() > 1);
  }

  Type *outputType(unsigned index) const {
    Type *type = call.getType();
    return type->isStructTy() ? type->getStructElementType(index) : type;
  }

  Value *collectOutputs() {
    Value *result = Constant::getNullValue(call.getType());
    for (const auto [index, slot] : enumerate(outputs)) {
      Value *output = builder.CreateLoad(slot->getAllocatedType(), slot);
      result =
          call.getType()->isStructTy() ? builder.CreateInsertValue(result, output, index) : output;
    }
    return result;
  }

  /// An empty statement means the same in RISC-V's assembly.
  void keepAccessesInOrder() {
    auto *type = FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false);
    builder.CreateCall(InlineAsm::get(type, "", "~{memory}", /*hasSideEffects=*/true))
        ->setDoesNotThrow();
  }

  Error take(const Instruction &instruction) {
    lower(instruction);
    return Error::success();
  }

  template <class Kind> Error take(const Kind &statement) {
    if constexpr (requires { lower(statement); })
      return lower(statement);
    else
      return createStringError("only a module can declare variables, prototypes and targets");
  }

  CallInst &call;
  const InlineAsm &assembly;
  Flow &flow;

  SmallVector<AllocaInst *> outputs;
  SmallVector<std::optional<std::string>> immediates;
  bool clobbersMemory = false;
};

void resolveFarBranches(Function &function, const Flow &flow) {
  for (const Branch &branch : flow.farBranches) {
    IRBuilder<> builder(branch.from->getTerminator());
    if (!flow.labels.resolve(branch))
      deferError(builder, "invalid inline PTX: this function has no label '" + branch.label + "'");
  }
  // The jump may pass the place where a value is made that is used after the label.
  const DominatorTree dominators(function);
  SmallVector<llvm::Instruction *> passed;
  for (llvm::Instruction &value : instructions(function))
    if (any_of(value.uses(), [&](const Use &use) { return !dominators.dominates(&value, use); }))
      passed.push_back(&value);
  for (llvm::Instruction *value : passed)
    DemoteRegToStack(*value);
}

/// Front ends lay blocks out in the order of the source, which is the order in which PTX declares.
void lowerFunction(Function &function) {
  SmallVector<CallInst *> statements;
  for (llvm::Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || !call->isInlineAsm())
      continue;
    if (auto *plain = dyn_cast<CallInst>(call))
      statements.push_back(plain);
    else
      reportError(*call, "asm goto is not supported in device code");
  }
  if (statements.empty())
    return;

  Registers registers(function);
  Flow flow;
  for (const auto [serial, call] : enumerate(statements)) {
    if (holdsRawInstructions(*call))
      lowerRawInstructions(*call);
    else
      AsmLowering(*call, registers, flow).run(serial);
  }
  if (!flow.farBranches.empty())
    resolveFarBranches(function, flow);
  registers.promote();
}

} // namespace
} // namespace vx::ptx

void vx::lowerPtx(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    ptx::lowerFunction(function);
  ptx::confineCarry(module);
}
