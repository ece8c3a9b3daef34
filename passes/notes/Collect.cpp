// Turns the marks in a finished function, and what the code generator knows of each access, into
// notes. The assembler and the linker still move code, so a note names its instruction by a label.

#include "isa/image/ManagedTable.h"
#include "passes/notes/Marks.h"
#include "passes/notes/Notes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using vx::isa::NoteKind;

namespace vx {
namespace {

/// The __managed__ variable whose address `value` has read from their table, or null.
const GlobalVariable *managedVariableAt(const Value &value) {
  const auto *load = dyn_cast<LoadInst>(&value);
  if (!load)
    return nullptr;
  APInt offset(64, 0);
  const auto *table =
      dyn_cast<GlobalVariable>(load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          load->getDataLayout(), offset, true));
  if (!table || table->getName() != isa::kManagedTable)
    return nullptr;
  const Constant *entry = table->getInitializer()->getAggregateElement(offset.getZExtValue() /
                                                                       sizeof(isa::ManagedEntry));
  return cast<GlobalVariable>(entry->getOperand(0)->stripPointerCasts());
}

StringRef assemblyOf(const MachineInstr &instruction) {
  return instruction.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
}

bool makesCode(const MachineInstr &instruction) {
  if (instruction.isInlineAsm())
    return !assemblyOf(instruction).empty();
  return !instruction.isMetaInstruction();
}

std::string pathOf(const DILocation &location) {
  SmallString<128> path;
  if (!sys::path::is_absolute(location.getFilename()))
    path = location.getDirectory();
  sys::path::append(path, location.getFilename());
  return path.str().str();
}

class Collector {
public:
  Collector(MachineFunction &function, std::vector<LabelledNote> &notes)
      : function(function), notes(notes), module(*function.getFunction().getParent()),
        registers(*function.getSubtarget().getRegisterInfo()) {
    const MachineFrameInfo &frame = function.getFrameInfo();
    for (int index = 0; index < frame.getObjectIndexEnd(); ++index)
      if (!frame.isDeadObjectIndex(index) && !frame.isVariableSizedObjectIndex(index))
        frameIndices[frame.getObjectAllocation(index)] = index;
  }

  void run() {
    for (MachineBasicBlock &block : function) {
      for (MachineInstr &instruction : block) {
        if (instruction.isInlineAsm())
          notePlace(instruction);
        else if (instruction.hasOneMemOperand() && !instruction.isCall())
          noteAccess(instruction, *instruction.memoperands().front());
      }
    }
  }

private:
  void add(MachineInstr &instruction, LabelledNote note) {
    if (!instruction.getPreInstrSymbol())
      instruction.setPreInstrSymbol(
          function, function.getContext().getOrCreateSymbol("__vx_note." + Twine(notes.size())));
    note.label = instruction.getPreInstrSymbol()->getName();
    notes.push_back(std::move(note));
  }

  void notePlace(MachineInstr &mark) {
    std::optional<LabelledNote> place = readPlaceMark(assemblyOf(mark));
    if (!place)
      return;
    for (const MachineOperand &operand : mark.operands())
      if (operand.isReg() && !operand.isImplicit())
        place->note.base = registers.getEncodingValue(operand.getReg());
    for (const DILocation *at = mark.getDebugLoc(); at; at = at->getInlinedAt())
      place->places.emplace_back(pathOf(*at), at->getLine());
    add(mark, std::move(*place));

    // The nop stays only at the end of a block. Others may jump to what follows there.
    const auto rest = make_range(std::next(mark.getIterator()), mark.getParent()->instr_end());
    if (assemblyOf(mark).starts_with("nop") && any_of(rest, makesCode))
      mark.getOperand(InlineAsm::MIOp_AsmString).ChangeToES("");
  }

  void noteAccess(MachineInstr &instruction, const MachineMemOperand &access) {
    const std::optional<StringRef> scope =
        module.getContext().getSyncScopeName(access.getSyncScopeID());
    const bool updates = access.isLoad() && access.isStore();
    if (updates && scope == kSystemScope)
      add(instruction, makeNote(NoteKind::SystemAtomic));
    if (updates && (scope == kRelaxedScope || scope == kBlockScope || scope == kSystemScope))
      add(instruction, makeNote(scope == kBlockScope ? NoteKind::BlockAtomic : NoteKind::Relaxed));
    else if (access.isAtomic() && scope == kPartialAtomicScope)
      add(instruction, makeNote(NoteKind::PartialAtomic));
    else if (access.isAtomic() && !updates)
      add(instruction, makeNote(NoteKind::Atomic));
    else if (access.isVolatile() && !updates)
      add(instruction, makeNote(NoteKind::Volatile));

    for (LabelledNote &mark : readAccessMarks(access.getAAInfo().Scope, module))
      if (access.isLoad() || !mark.note.is(NoteKind::RawBytes))
        add(instruction, std::move(mark));
    if (std::optional<LabelledNote> variable = variableOf(access))
      add(instruction, std::move(*variable));
  }

  /// The local or global variable that the access is meant for. One that plainly lies inside needs
  /// no bounds.
  std::optional<LabelledNote> variableOf(const MachineMemOperand &access) const {
    const Value *pointer = access.getValue();
    SmallVector<const Value *, 2> objects;
    if (pointer)
      getUnderlyingObjects(pointer, objects);
    std::optional<LabelledNote> variable =
        objects.size() == 1 ? describe(*objects.front()) : std::nullopt;
    if (!variable)
      return std::nullopt;

    int64_t offset = 0;
    const bool isFixed = GetPointerBaseWithConstantOffset(
                             pointer, offset, module.getDataLayout()) == objects.front();
    if (!isFixed || static_cast<uint64_t>(offset + access.getOffset()) >= variable->note.size)
      return variable;
    if (variable->note.is(NoteKind::InLocalVariable))
      return makeNote(NoteKind::InsideLocalVariable);
    return std::nullopt;
  }

  std::optional<LabelledNote> describe(const Value &object) const {
    if (const GlobalVariable *managed = managedVariableAt(object))
      return describe(*managed);
    if (const auto *global = dyn_cast<GlobalVariable>(&object);
        global && global->hasInitializer()) {
      LabelledNote variable = makeNote(NoteKind::InGlobalVariable, global->getName());
      variable.note.size = module.getDataLayout().getTypeAllocSize(global->getValueType());
      return variable;
    }
    const auto found = frameIndices.find(&object);
    if (found == frameIndices.end())
      return std::nullopt;
    Register base;
    const TargetFrameLowering &lowering = *function.getSubtarget().getFrameLowering();
    LabelledNote variable = makeNote(NoteKind::InLocalVariable);
    variable.note.value = lowering.getFrameIndexReference(function, found->second, base).getFixed();
    variable.note.base = registers.getEncodingValue(base);
    variable.note.size = function.getFrameInfo().getObjectSize(found->second);
    return variable;
  }

  MachineFunction &function;
  std::vector<LabelledNote> &notes;
  const Module &module;
  const TargetRegisterInfo &registers;
  DenseMap<const Value *, int> frameIndices;
};

} // namespace

void collectNotes(MachineFunction &function, std::vector<LabelledNote> &notes) {
  Collector(function, notes).run();
}

} // namespace vx
