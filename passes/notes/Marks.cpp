#include "passes/notes/Marks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using vx::isa::NoteKind;

namespace vx {
namespace {

constexpr StringLiteral kDomain = "vx.notes";
constexpr StringLiteral kNoteComment = " # note ";
/// Named metadata with the shared variables, whose entries become offsets as they are laid out.
constexpr StringLiteral kSharedVariables = "vx.shared";

/// "KIND VALUE SIZE NAME"
std::string encode(NoteKind kind, uint64_t value, uint64_t size, StringRef name) {
  return join_items(' ', utostr(to_underlying(kind)), utostr(value), utostr(size), name);
}

LabelledNote decode(StringRef text) {
  SmallVector<StringRef, 4> fields;
  text.split(fields, ' ', /*MaxSplit=*/3);
  fields.resize(4);
  LabelledNote decoded;
  to_integer(fields[0], decoded.note.kind);
  to_integer(fields[1], decoded.note.value);
  to_integer(fields[2], decoded.note.size);
  decoded.name = fields[3];
  return decoded;
}

MDNode *domainIn(LLVMContext &context) {
  return MDNode::get(context, MDString::get(context, kDomain));
}

void addScope(Instruction &access, StringRef text) {
  LLVMContext &context = access.getContext();
  MDNode *scope = MDNode::get(context, {MDString::get(context, text), domainIn(context)});
  access.setMetadata(LLVMContext::MD_alias_scope,
                     MDNode::concatenate(access.getMetadata(LLVMContext::MD_alias_scope),
                                         MDNode::get(context, scope)));
}

uint64_t indexOf(GlobalVariable &variable) {
  NamedMDNode &list = *variable.getParent()->getOrInsertNamedMetadata(kSharedVariables);
  MDNode *entry = MDNode::get(variable.getContext(), ConstantAsMetadata::get(&variable));
  const auto entries = list.operands();
  const uint64_t index = std::distance(entries.begin(), find(entries, entry));
  if (index == list.getNumOperands())
    list.addOperand(entry);
  return index;
}

std::optional<uint64_t> offsetOfVariable(const Module &module, uint64_t index) {
  const NamedMDNode *list = module.getNamedMetadata(kSharedVariables);
  if (!list || index >= list->getNumOperands())
    return std::nullopt;
  const auto *pointer =
      mdconst::dyn_extract_or_null<ConstantExpr>(list->getOperand(index)->getOperand(0));
  const auto *offset = pointer ? dyn_cast<ConstantInt>(pointer->getOperand(0)) : nullptr;
  return offset ? std::optional(offset->getZExtValue()) : std::nullopt;
}

} // namespace

AtomicOrdering orderingOfUpdate(const Instruction &update) {
  for (const StringRef scope : {kRelaxedScope, kBlockScope, kSystemScope})
    if (getAtomicSyncScopeID(&update) == update.getContext().getOrInsertSyncScopeID(scope))
      return AtomicOrdering::Monotonic;
  const auto *swap = dyn_cast<AtomicCmpXchgInst>(&update);
  return swap ? swap->getMergedOrdering() : cast<AtomicRMWInst>(update).getOrdering();
}

bool isFromClang(const DISubprogram *source) {
  // rustc calls itself "clang LLVM".
  return source && source->getUnit() && source->getUnit()->getProducer().contains("clang version");
}

LabelledNote makeNote(NoteKind kind, StringRef name) {
  LabelledNote made;
  made.note.kind = to_underlying(kind);
  made.name = name;
  return made;
}

void markAccess(Instruction &access, NoteKind kind, uint64_t size) {
  addScope(access, encode(kind, 0, size, ""));
}

void markAccess(Instruction &access, GlobalVariable &sharedVariable) {
  const StringRef name = sharedVariable.getName();
  if (sharedVariable.isDeclaration())
    return addScope(access, encode(NoteKind::InDynamicShared, 0, 0, name));
  const uint64_t size = access.getDataLayout().getTypeAllocSize(sharedVariable.getValueType());
  addScope(access, encode(NoteKind::InSharedVariable, indexOf(sharedVariable), size, name));
}

std::vector<LabelledNote> readAccessMarks(const MDNode *scopes, const Module &module) {
  std::vector<LabelledNote> marks;
  if (!scopes)
    return marks;
  for (const MDOperand &operand : scopes->operands()) {
    const auto &scope = *cast<MDNode>(operand);
    if (scope.getOperand(1) != domainIn(module.getContext()))
      continue;
    LabelledNote mark = decode(cast<MDString>(scope.getOperand(0))->getString());
    if (mark.note.is(NoteKind::InSharedVariable)) {
      const std::optional<uint64_t> offset = offsetOfVariable(module, mark.note.value);
      if (!offset)
        continue;
      mark.note.value = *offset;
    }
    marks.push_back(std::move(mark));
  }
  return marks;
}

void markPlace(Instruction &before, const Instruction &source, NoteKind kind, StringRef name,
               Value *operand) {
  const auto *constant = dyn_cast_or_null<ConstantInt>(operand);
  const std::string text =
      "nop" + kNoteComment.str() + encode(kind, constant ? constant->getZExtValue() : 0, 0, name);
  const bool isVariable = operand && !constant;

  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(source.getDebugLoc());
  auto *type = isVariable ? FunctionType::get(builder.getVoidTy(), operand->getType(), false)
                          : FunctionType::get(builder.getVoidTy(), false);
  // Accesses must stay on their side of a wait for copies.
  const bool ordersMemory = kind == NoteKind::AsyncCommit || kind == NoteKind::AsyncWait;
  const std::string constraints = std::string(isVariable ? "r" : "") +
                                  (isVariable && ordersMemory ? "," : "") +
                                  (ordersMemory ? "~{memory}" : "");
  CallInst *call =
      builder.CreateCall(InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true),
                         isVariable ? ArrayRef(operand) : ArrayRef<Value *>());
  if (!ordersMemory)
    call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  for (const auto attribute : {Attribute::NoMerge, Attribute::NoUnwind, Attribute::WillReturn})
    call->addFnAttr(attribute);
  if (const auto *meeting = dyn_cast<CallBase>(&source); meeting && meeting->isConvergent())
    call->setConvergent();
}

std::string markAssembly(StringRef instruction, NoteKind kind, uint64_t size, StringRef name,
                         uint64_t value) {
  return (instruction + kNoteComment + encode(kind, value, size, name)).str();
}

std::optional<LabelledNote> readPlaceMark(StringRef assembly) {
  const StringRef note = assembly.split(kNoteComment).second;
  return note.empty() ? std::nullopt : std::optional(decode(note));
}

} // namespace vx
