// Replaces inline PTX with plain IR, NVVM's intrinsics and calls to the device library.
//
// This file binds an asm statement's operands to registers, and handles its blocks, labels,
// branches and guards. The instructions are rows of the tables that Forms.h describes. Errors are
// deferred, because libraries hold instructions of newer GPUs behind conditions that fold only
// after inlining.

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/ptx/BoundOp.h"
#include "passes/ptx/RawInstructions.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx::ptx {
namespace {

class AsmLowering {
public:
  AsmLowering(CallInst &call, Registers &registers)
      : call(call), assembly(*cast<InlineAsm>(call.getCalledOperand())), builder(&call),
        registers(registers) {}

  void run(unsigned serial) {
    if (Error error = lowerText(serial))
      deferError(builder, "invalid inline PTX: " + toString(std::move(error)));
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(collectOutputs());
    call.eraseFromParent();
  }

private:
  /// The blocks that enclose a statement, each by the number of its opening brace.
  using Path = SmallVector<unsigned>;

  struct Branch {
    BasicBlock *from;
    StringRef label;
    Path path;
  };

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
      if (Error error = std::visit([&](const auto &kind) { return lower(kind); }, statement))
        return error;
    return resolveBranches();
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
      immediates.push_back(code == "n" || code == "i" ? constantValue(input) : std::nullopt);
    }
    registers.setOperands(slots);
    return Error::success();
  }

  static std::optional<int64_t> constantValue(const Value *value) {
    const auto *constant = dyn_cast_or_null<ConstantInt>(value);
    if (!constant)
      return std::nullopt;
    return constant->getBitWidth() == 1 ? constant->isOne() : constant->getValue().trySExtValue();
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

  /// Makes a basic block of what has been emitted since the last one. It jumps to what comes next.
  BasicBlock *finishBlock() {
    BasicBlock *finished = call.getParent()->splitBasicBlockBefore(&call, "ptx");
    builder.SetInsertPoint(&call);
    return finished;
  }

  Error lower(const OpenBlock &) {
    registers.openBlock();
    path.push_back(++bracesOpened);
    return Error::success();
  }

  Error lower(const CloseBlock &) {
    if (path.size() > 1)
      path.pop_back();
    return registers.closeBlock() ? Error::success() : createStringError("'}' closes no block");
  }

  Error lower(const Declaration &declaration) {
    const DataType *type = findType(declaration.type);
    if (!type)
      return createStringError("'." + declaration.type + "' is not a type");
    registers.declare(declaration, *type);
    return Error::success();
  }

  Error lower(const Label &label) {
    finishBlock();
    if (!labels.try_emplace({path.back(), label.name}, finishBlock()).second)
      return createStringError("the label '" + label.name + "' is defined twice");
    return Error::success();
  }

  Error lower(const Instruction &instruction) {
    BoundOp op(builder, registers, instruction, assembly.hasSideEffects());
    Value *guard = instruction.guard ? op.read(*instruction.guard, builder.getInt1Ty()) : nullptr;
    BasicBlock *before = guard ? finishBlock() : nullptr;
    if (instruction.opcode == "bra")
      lowerBranch(op);
    else
      op.lower();
    if (!guard)
      return Error::success();

    if (before->getSingleSuccessor() == call.getParent())
      finishBlock();
    BasicBlock *guarded = before->getSingleSuccessor();
    before->getTerminator()->eraseFromParent();
    BranchInst::Create(guarded, call.getParent(), guard, before)->setDebugLoc(call.getDebugLoc());
    return Error::success();
  }

  void lowerBranch(BoundOp &op) {
    const Instruction &branch = op.instruction;
    const bool namesLabel =
        branch.operands.size() == 1 && branch.operands[0].kind == Operand::Kind::Name;
    if (namesLabel && is_contained({"bra", "bra.uni"}, branch.spelling()))
      branches.push_back({finishBlock(), branch.operands[0].name, path});
    else
      op.fail("expected 'bra' or 'bra.uni' and a label");
  }

  BasicBlock *findLabel(const Branch &branch) const {
    for (const unsigned block : reverse(branch.path))
      if (BasicBlock *target = labels.lookup({block, branch.label}))
        return target;
    return nullptr;
  }

  Error resolveBranches() {
    for (const Branch &branch : branches)
      if (!findLabel(branch))
        return createStringError("this asm statement has no label '" + branch.label + "'");
    for (const Branch &branch : branches)
      branch.from->getTerminator()->setSuccessor(0, findLabel(branch));
    return Error::success();
  }

  CallInst &call;
  const InlineAsm &assembly;
  IRBuilder<> builder;
  Registers &registers;

  SmallVector<AllocaInst *> outputs;
  SmallVector<std::optional<int64_t>> immediates;
  bool clobbersMemory = false;

  Path path{0};
  unsigned bracesOpened = 0;
  DenseMap<std::pair<unsigned, StringRef>, BasicBlock *> labels;
  SmallVector<Branch, 0> branches;
};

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
  for (const auto [serial, call] : enumerate(statements)) {
    if (holdsRawInstructions(*call))
      lowerRawInstructions(*call);
    else
      AsmLowering(*call, registers).run(serial);
  }
  registers.promote();
}

} // namespace
} // namespace vx::ptx

void vx::lowerPtx(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    ptx::lowerFunction(function);
  ptx::confineCarry(module);
}
