#include "simx/translator/analysis/Program.h"

#include "simx/engine/CallPath.h"

namespace vx::simx::jit {
namespace {

Caution cautionAt(const Profile &profile, uint32_t offset) {
  const auto warnings =
      std::ranges::equal_range(profile.warnings, offset, {}, &Profile::Warning::offset);
  return warnings.empty() ? Caution::None : warnings.back().caution;
}

std::optional<Step> decodeStep(const Request &request, uint32_t offset) {
  const size_t index = offset / isa::kInstructionBytes;
  if (offset % isa::kInstructionBytes != 0 || index >= request.region.size())
    return std::nullopt;
  const std::optional<isa::Instruction> instruction = isa::decode(request.region[index]);
  if (!instruction)
    return std::nullopt;

  const isa::OpcodeInfo &row = isa::infoOf(instruction->opcode);
  Step step;
  step.offset = offset;
  step.word = request.region[index];
  step.instruction = *instruction;
  step.operation = operationOf(instruction->opcode);
  step.d = regOf(row.rd, instruction->rd);
  step.a = regOf(row.rs1, instruction->rs1);
  step.b = regOf(row.rs2, instruction->rs2);
  step.c = step.is(Action::AmoCas) ? step.d : regOf(row.rs3, instruction->rs3);
  step.hasImmediate = step.operation.isIntegerArithmetic() && row.rs2 == isa::RegisterFile::None;
  step.caution = cautionAt(request.profile, offset);
  return step;
}

} // namespace

Program::Program(const Request &request)
    : specialization(request.specialization), profile(request.profile) {
  explore(request);
  for (const auto &[offset, step] : steps)
    if (step.operation.isIn(Action::Pred, Action::PredN))
      findLoopHead(step);
}

void Program::explore(const Request &request) {
  RegSet holdersOfEntry = 0;
  llvm::SmallVector<uint32_t> pending{specialization.start};
  while (!pending.empty()) {
    const uint32_t offset = pending.pop_back_val();
    const std::optional<Step> step =
        ++arrivals[offset] == 1 ? decodeStep(request, offset) : std::nullopt;
    if (!step)
      continue;
    if (step->operation.isCsr() && isa::Csr{step->instruction.csr} == isa::Csr::KernelEntry)
      holdersOfEntry |= setOf(step->d);
    if (step->is(Action::Jalr) && (holdersOfEntry & setOf(step->a)) != 0 && jumpToEntry == kNone)
      jumpToEntry = offset;
    pending.append(successorsOf(steps[offset] = *step));
  }
}

llvm::SmallVector<uint32_t, 2> Program::successorsOf(const Step &step) const {
  if (step.operation.isBranch())
    return {step.next(), step.target()};
  if (step.is(Action::Tmc) && step.a == 0)
    return {static_cast<uint32_t>(step.next() - kDispatchWindowBytes)};
  if (step.operation.isIn(Action::Ecall, Action::Ebreak) && specialization.followsKernelAbi)
    return {};
  if (!step.operation.isIn(Action::Jal, Action::Jalr))
    return {step.next()};
  llvm::SmallVector<uint32_t, 2> successors = targetsOf(step);
  if (isCall(step.instruction))
    successors.push_back(step.next());
  return successors;
}

const Step *Program::at(uint32_t offset) const {
  const auto found = steps.find(offset);
  return found != steps.end() ? &found->second : nullptr;
}

bool Program::wasExecuted(uint32_t offset) const {
  return profile.executed.empty() || std::ranges::binary_search(profile.executed, offset);
}

llvm::SmallVector<uint32_t, 2> Program::targetsOf(const Step &jump) const {
  if (jump.is(Action::Jal))
    return {jump.target()};
  if (isReturn(jump.instruction))
    return {};
  if (const Step *upper = upperHalfOf(jump))
    return {upper->target() + jump.instruction.immediate};

  llvm::SmallVector<uint32_t, 2> targets;
  for (const Profile::Jump &seen :
       std::ranges::equal_range(profile.jumps, jump.offset, {}, &Profile::Jump::from))
    targets.push_back(seen.to);
  if (jump.offset == jumpToEntry && specialization.entry != kNone)
    targets.push_back(specialization.entry);
  return targets;
}

bool Program::hasFixedTarget(const Step &jump) const {
  return jump.is(Action::Jal) || (upperHalfOf(jump) != nullptr && !isMeetingPoint(jump.offset));
}

const Step *Program::upperHalfOf(const Step &jump) const {
  const Step *upper = at(jump.offset - isa::kInstructionBytes);
  const bool isAuipc = upper != nullptr && upper->instruction.opcode == isa::Opcode::Auipc;
  return isAuipc && upper->d == jump.a ? upper : nullptr;
}

const Step *Program::branchOn(const Step &splitOrPred) const {
  const Reg condition = splitOrPred.a;
  if (splitOrPred.caution != Caution::None || splitOrPred.d == condition)
    return nullptr;
  for (const Step *step = at(splitOrPred.next()); step != nullptr; step = at(step->next())) {
    if (isMeetingPoint(step->offset) || step->d == condition || step->operation.isCsr() ||
        step->operation.isAtomic())
      return nullptr;
    if (!step->operation.isControl())
      continue;
    const bool testsIt = step->operation.isIn(Action::Beq, Action::Bne) &&
                         (step->a | step->b) == condition && (step->a == 0 || step->b == 0);
    return testsIt ? step : nullptr;
  }
  return nullptr;
}

// The lanes that stay go straight back to the head, which the path into the loop also reaches.
void Program::findLoopHead(const Step &pred) {
  const Step *branch = branchOn(pred);
  if (branch == nullptr)
    return;
  const Step *step = at(successorIf(*branch, !pred.isNegated()));
  while (step != nullptr && !isMeetingPoint(step->offset)) {
    const llvm::SmallVector<uint32_t, 2> successors = successorsOf(*step);
    step = successors.size() == 1 ? at(successors.front()) : nullptr;
  }
  if (step != nullptr)
    loops.try_emplace(step->offset, pred.offset);
}

uint32_t successorIf(const Step &branch, bool isNonzero) {
  return branch.is(Action::Bne) == isNonzero ? branch.target() : branch.next();
}

} // namespace vx::simx::jit
