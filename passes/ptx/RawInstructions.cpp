#include "passes/ptx/RawInstructions.h"

#include "passes/Diagnostics.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

#include <algorithm>

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr StringLiteral kDirective = ".insn";
/// The compiler must know of every way in which a warp can branch.
constexpr StringLiteral kJumpFormats[] = {"b", "sb", "j", "uj"};

struct OperandKind {
  StringLiteral inCuda;
  StringLiteral inRiscV;
};

constexpr OperandKind kOperandKinds[] = {{"c", "r"}, {"h", "r"}, {"r", "r"}, {"l", "r"},
                                         {"f", "f"}, {"d", "f"}, {"n", "i"}, {"i", "i"}};

const InlineAsm &assemblyOf(const CallInst &statement) {
  return *cast<InlineAsm>(statement.getCalledOperand());
}

/// The assembler quotes the line of an error, and with this comment it names the user's place too.
std::string placeComment(const CallInst &statement) {
  const DILocation *location = statement.getDebugLoc().get();
  if (!location)
    return "";
  std::string file = location->getFilename().str();
  std::ranges::replace_if(file, [](char c) { return c == '$' || c == '\n'; }, '?');
  return (" # at " + file + ":" + Twine(location->getLine())).str();
}

Expected<std::string> textOf(const CallInst &statement) {
  SmallVector<StringRef> lines;
  SplitString(assemblyOf(statement).getAsmString(), lines, "\n;");
  std::string text;
  for (const StringRef line : lines) {
    const auto [directive, operands] = getToken(line);
    if (!directive.empty() && directive != kDirective)
      return createStringError("'" + line.trim() +
                               "' is not .insn, and needs a statement of its own");
    if (is_contained(kJumpFormats, getToken(operands).first))
      return createStringError("it may not branch or jump");
    text += (line + placeComment(statement) + "\n").str();
  }
  return text;
}

/// Of an output or an input, whose constraint may be the number of an output.
Expected<std::string> translate(const InlineAsm::ConstraintInfo &constraint, Type *type) {
  const std::string &code = constraint.Codes.front();
  if (isDigit(code.front()))
    return code;
  const auto *kind = find_if(kOperandKinds, [&](auto &each) { return each.inCuda == code; });
  if (kind == std::end(kOperandKinds) || constraint.isIndirect)
    return createStringError("the constraint \"" + code + "\" is not supported");
  const bool fits =
      kind->inRiscV == "f"
          ? type->isFloatTy() || type->isDoubleTy()
          : type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
  if (!fits)
    return createStringError("an operand's type does not suit the constraint \"" + code + "\"");
  if (constraint.Type != InlineAsm::isOutput)
    return kind->inRiscV.str();
  return ((constraint.isEarlyClobber ? "=&" : "=") + kind->inRiscV).str();
}

Expected<std::string> constraintsOf(const CallInst &statement) {
  SmallVector<std::string> constraints;
  const Use *input = statement.arg_begin();
  Type *results = statement.getType();
  for (const InlineAsm::ConstraintInfo &constraint : assemblyOf(statement).ParseConstraints()) {
    if (constraint.Type == InlineAsm::isClobber) {
      if (constraint.Codes.front() == "{memory}")
        constraints.emplace_back("~{memory}");
      continue;
    }
    Type *type = constraint.hasArg()     ? input++->get()->getType()
                 : results->isStructTy() ? results->getStructElementType(constraints.size())
                                         : results;
    if (Error error = translate(constraint, type).moveInto(constraints.emplace_back()))
      return error;
  }
  return join(constraints, ",");
}

/// Without this, the upper bits of an integer's register would be anything.
Value *widened(IRBuilderBase &builder, Value *input) {
  if (!input->getType()->isIntegerTy())
    return input;
  return builder.CreateIntCast(input, builder.getInt64Ty(), !input->getType()->isIntegerTy(1));
}

Expected<Value *> createRawCall(IRBuilderBase &builder, const CallInst &statement) {
  Expected<std::string> text = textOf(statement);
  if (!text)
    return text.takeError();
  Expected<std::string> constraints = constraintsOf(statement);
  if (!constraints)
    return constraints.takeError();

  const auto inputs =
      map_to_vector(statement.args(), [&](Value *input) { return widened(builder, input); });
  auto *type = FunctionType::get(
      statement.getType(), map_to_vector(inputs, std::mem_fn(&Value::getType)), /*isVarArg=*/false);
  CallInst *call = builder.CreateCall(
      InlineAsm::get(type, *text, *constraints, assemblyOf(statement).hasSideEffects()), inputs);
  call->setAttributes(
      AttributeList::get(call->getContext(), statement.getAttributes().getFnAttrs(), {}, {}));
  // Its result may depend on which lanes are active.
  call->setConvergent();
  return call;
}

} // namespace

bool holdsRawInstructions(const CallInst &statement) {
  return getToken(assemblyOf(statement).getAsmString()).first == kDirective;
}

void lowerRawInstructions(CallInst &statement) {
  IRBuilder<> builder(&statement);
  Value *result = nullptr;
  if (Error error = createRawCall(builder, statement).moveInto(result))
    deferError(builder, "invalid .insn: " + toString(std::move(error)));
  if (!statement.use_empty())
    statement.replaceAllUsesWith(result ? result : Constant::getNullValue(statement.getType()));
  statement.eraseFromParent();
}

} // namespace vx::ptx
