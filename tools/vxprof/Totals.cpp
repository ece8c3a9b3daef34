#include "tools/vxprof/Totals.h"

#include "isa/model/WarpProduct.h"

namespace vx::prof {
namespace {

using model::Action;

struct ActionRange {
  Action first;
  Action last;
  InstructionClass instructionClass;
};

/// All other actions are of the class System.
constexpr ActionRange kClasses[] = {
    {Action::Add, Action::Remu, InstructionClass::Integer},
    {Action::Fadd, Action::Move, InstructionClass::Float},
    {Action::Load, Action::Load, InstructionClass::Load},
    {Action::Store, Action::Store, InstructionClass::Store},
    {Action::LoadReserved, Action::AmoCas, InstructionClass::Atomic},
    {Action::Beq, Action::Jalr, InstructionClass::Branch},
    {Action::Tmc, Action::PredN, InstructionClass::Mask},
    {Action::Bar, Action::Wsync, InstructionClass::Sync},
    {Action::VoteAll, Action::ShflIdx, InstructionClass::Warp},
    {Action::MmaTf32, Action::MmaU4, InstructionClass::Tensor},
};

InstructionClass classOf(model::Operation operation) {
  for (const ActionRange &range : kClasses)
    if (operation.isIn(range.first, range.last))
      return range.instructionClass;
  return InstructionClass::System;
}

unsigned flopsOf(model::Operation operation) {
  constexpr unsigned kWordProductsOfLane = 16 * 16 * 16 / model::kLanes;
  if (operation.isWarpProduct() && isFloat(operation.type))
    return 2 * kWordProductsOfLane * model::factorFormatOf(operation.action).perWord();
  if (operation.isFusedMultiplyAdd())
    return 2;
  return operation.isIn(Action::Fadd, Action::Fsqrt) ? 1 : 0;
}

AccessKind accessKindOf(model::Operation operation) {
  if (operation.isAtomic())
    return AccessKind::Atomic;
  return operation.writesMemory() ? AccessKind::Store : AccessKind::Load;
}

} // namespace

void Totals::add(const Site &site) {
  const std::optional<isa::Instruction> instruction = isa::decode(site.word);
  // An illegal instruction traps, as ebreak does.
  const model::Operation operation =
      model::operationOf(instruction ? instruction->opcode : isa::Opcode::Ebreak);

  instructions += site.instructions;
  threadInstructions += site.threadInstructions;
  flops += site.threadInstructions * flopsOf(operation);
  cycles += site.cycles;
  if (site.facts.isToLocalVariable)
    localAccesses += site.traffic[static_cast<size_t>(Space::Stack)].accesses;
  if (site.facts.vectorBytes != 0)
    vectorParts += site.instructions;
  mix[static_cast<size_t>(classOf(operation))] += site.instructions;
  for (size_t space = 0; space < kSpaceCount; ++space)
    memory[space][static_cast<size_t>(accessKindOf(operation))] += site.traffic[space];
}

Traffic Totals::traffic(Space space) const {
  Traffic sum;
  for (const Traffic &part : memory[static_cast<size_t>(space)])
    sum += part;
  return sum;
}

double Totals::transactionsPerAccess() const {
  const Traffic global = traffic(Space::Global);
  return ratio(global.transactions, global.accesses);
}

} // namespace vx::prof
