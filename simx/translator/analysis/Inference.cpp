#include "simx/translator/analysis/Inference.h"

#include "isa/model/Semantics.h"

namespace vx::simx::jit {
namespace {

Plan fixed(const Form &form) { return {form, Plan::Fixed}; }

/// Whether the host's arithmetic, which rounds to nearest even, cannot give the result.
bool needsSoftFloat(const Step &step) {
  const Operation operation = step.operation;
  const isa::RoundingMode mode = step.instruction.rounding;
  if (!operation.rounds() || !isFloat(operation.type))
    return false;
  // By way of a single, a double would be rounded twice.
  return (operation.type == Type::F16 && operation.source == Type::F64) ||
         (mode != isa::RoundingMode::NearestEven && mode != isa::RoundingMode::Dynamic &&
          !isa::infoOf(step.instruction.opcode).hasField('e'));
}

/// Hosts divide no vectors of 64-bit integers.
bool needsRoutine(const IntegerPlan &plan) {
  return plan.method == IntegerPlan::OnWide && plan.operation.isIn(Action::Div, Action::Remu);
}

} // namespace

void State::set(Variable variable, FormId form) {
  if (variable >= forms.size() && form != kNoForm)
    forms.resize(variable + 1);
  if (variable < forms.size())
    forms[variable] = form;
  while (forms.size() > kFirstSlot && forms.back() == kNoForm)
    forms.pop_back();
}

void State::forgetDead(Demand demand) {
  for (const unsigned reg : SetBits(~demand.any))
    forms[reg] = kNoForm;
}

Inference::Inference(const Specialization &specialization) : specialization(specialization) {
  const Index3 &shape = grid.blockDim = specialization.blockDim;
  grid.blockThreads = shape[0] * shape[1] * shape[2];
  blockWarps = (grid.blockThreads + kLanes - 1) / kLanes;
  isWholeWarps = grid.blockThreads % kLanes == 0;
  stackPattern = forms.intern(patternOf([&](unsigned lane) { return -stackBytes() * lane; }));
}

Form Inference::formIn(const State &state, Variable variable) const {
  return state[variable] == kNoForm ? constantForm(0) : forms[state[variable]];
}

Form Inference::secondOperand(const State &state, const Step &step) const {
  const int64_t immediate = step.instruction.immediate;
  if (step.instruction.opcode == isa::Opcode::Auipc)
    return codeForm(step.offset + immediate);
  return step.hasImmediate ? constantForm(immediate) : formIn(state, step.b);
}

Plan Inference::plan(const State &state, const Step &step) {
  const Operation operation = step.operation;
  if (step.isArithmetic() && !step.after.isLive(step.d))
    return fixed(constantForm(0));
  if (operation.isIntegerArithmetic()) {
    const IntegerPlan integer =
        planInteger(forms, operation, formIn(state, step.a), secondOperand(state, step),
                    {step.after.needsOnlyLowWord(step.d), step.caution == Caution::None});
    return {integer.result, needsRoutine(integer) ? Plan::Routine : Plan::Inline, integer};
  }
  if (operation.isFloatArithmetic())
    return planFloat(state, step);
  if (operation.accessesMemory())
    return planAccess(state, step);
  if (operation.isCsr())
    return planCsr(state, step);
  if (operation.isShuffle())
    return planShuffle(state, step);
  if (operation.isWarpProduct())
    return {formOf(Type::F32, /*isUniform=*/false), Plan::Routine};
  if (operation.isIn(Action::Jal, Action::Jalr))
    return fixed(codeForm(step.next()));
  const bool isFlag = operation.isIn(Action::VoteAll, Action::VoteUni);
  return {scalarForm(0, isFlag ? 1 : UINT32_MAX)};
}

void Inference::apply(State &state, const Step &step, const Plan &plan, unsigned level) {
  if (step.operation.accessesMemory())
    applyAccess(state, step, plan, level);
  state.tidySingles =
      (state.tidySingles & ~setOf(step.d)) | (givesTidySingle(state, step) ? setOf(step.d) : 0);
  Form result = plan.result;
  result.level = level;
  for (const unsigned reg : SetBits(step.writes()))
    state.forms[reg] = forms.intern(result);
  for (const unsigned reg : SetBits((step.before.any | step.writes()) & ~step.after.any))
    state.forms[reg] = kNoForm;
}

bool Inference::givesTidySingle(const State &state, const Step &step) const {
  const auto isTidy = [&](Reg reg) {
    const Form form = formIn(state, reg);
    const bool isNumber =
        form.isConstant() && (form.constant & (kSingle.signBit() - 1)) <= kSingle.infinity();
    return isNumber || (state.tidySingles & setOf(reg)) != 0 ||
           (form.hasRawNans && form.vector == VectorKind::Singles);
  };
  const bool passesFirst = step.instruction.opcode == isa::Opcode::FmvXW ||
                           step.operation.isIn(Action::CzeroEqz, Action::CzeroNez);
  return isTidy(step.a) && (passesFirst || (step.selects && isTidy(step.b)));
}

Plan Inference::planFloat(const State &state, const Step &step) const {
  const Operation operation = step.operation;
  const Form a = formIn(state, step.a);
  const Form b = formIn(state, step.b);
  const Form c = formIn(state, step.c);
  if (step.is(Action::Fsgnj) && step.a == step.b && (operation.type == Type::F64 || a.isBoxed()))
    return {a, Plan::Copy};
  if (a.isConstant() && b.isConstant() && c.isConstant()) {
    isa::RoundingMode mode = step.instruction.rounding;
    mode = mode == isa::RoundingMode::Dynamic ? isa::RoundingMode::NearestEven : mode;
    uint8_t flags = 0;
    return fixed(
        constantForm(floatResult(operation, a.constant, b.constant, c.constant, mode, flags)));
  }

  const bool isUniform = a.isUniform() && b.isUniform() && c.isUniform();
  Plan plan{formOf(operation.type == Type::U32 ? Type::I32 : operation.type, isUniform)};
  if (operation.isIn(Action::Feq, Action::Fclass)) {
    plan.result.lowest = 0;
    plan.result.highest = step.is(Action::Fclass) ? 1 << 9 : 1;
  }
  if (needsSoftFloat(step))
    plan.route = Plan::Routine;
  else if (step.instruction.opcode == isa::Opcode::FmvWX)
    plan.result.hasRawNans = !isUniform && (state.tidySingles & setOf(step.a)) != 0;
  else if (!isUniform && isFloat(operation.source) && isFloat(operation.type))
    plan.result.hasRawNans = operation.type != Type::F16 &&
                             (operation.rounds() || operation.isIn(Action::Fmin, Action::Fmax));
  return plan;
}

Form Inference::threadIdForm(unsigned axis) {
  const auto idOf = [&](unsigned rank, unsigned lane) {
    return grid.threadIndex(rank, lane)[axis];
  };
  std::optional<Form> result;
  uint32_t highest = 0;
  bool hasOnePattern = true;
  for (unsigned rank = 0; rank < blockWarps; ++rank) {
    Form form = constantForm(idOf(rank, 0));
    form.offsets = forms.intern(
        patternOf([&](unsigned lane) { return int64_t{idOf(rank, lane)} - idOf(rank, 0); }));
    for (unsigned lane = 0; lane < kLanes; ++lane)
      highest = std::max(highest, idOf(rank, lane));
    hasOnePattern = hasOnePattern && (!result || result->offsets == form.offsets);
    result = result ? forms.join(*result, form, {}) : form;
  }
  if (!result || !hasOnePattern)
    return vectorForm(0, highest);
  result->lowest = 0;
  result->highest = highest;
  return *result;
}

Plan Inference::planCsr(const State &state, const Step &step) {
  using isa::Csr;
  const Csr csr{step.instruction.csr};
  const PatternId laneNumbers = forms.intern(patternOf(std::identity()));
  if (writesCsr(step.instruction))
    return {scalarForm()};
  switch (csr) {
  case Csr::LaneId:
    return fixed({.lowest = 0, .highest = kLanes - 1, .offsets = laneNumbers});
  case Csr::Mhartid:
    return fixed({.perHart = 1,
                  .lowest = 0,
                  .highest = INT32_MAX,
                  .offsets = laneNumbers,
                  .anchor = Anchor::Hart});
  case Csr::ThreadIdX:
  case Csr::ThreadIdY:
  case Csr::ThreadIdZ:
    return {threadIdForm(axisOf(csr, Csr::ThreadIdX))};
  case Csr::BlockDimX:
  case Csr::BlockDimY:
  case Csr::BlockDimZ:
    return fixed(constantForm(grid.blockDim[axisOf(csr, Csr::BlockDimX)]));
  case Csr::BlockWarps:
    return fixed(constantForm(blockWarps));
  case Csr::NumLanes:
    return fixed(constantForm(kLanes));
  case Csr::SharedWindowBase:
    return fixed(constantForm(isa::kSharedWindowBase));
  case Csr::Frm:
    return fixed(constantForm(0));
  case Csr::KernelEntry:
    return specialization.entry != kNone ? fixed(codeForm(specialization.entry))
                                         : Plan{scalarForm()};
  case Csr::ActiveLanes:
    return hasAllLanes(state) ? fixed(constantForm(kAllLanes)) : Plan{scalarForm(1, kAllLanes)};
  case Csr::Mscratch:
    return {{.anchor = Anchor::Held, .provenance = Provenance::Arguments}};
  case Csr::BlockSharedBase:
    return {{.anchor = Anchor::Held,
             .knownBits = std::countr_zero(isa::kSharedAlignment),
             .provenance = Provenance::Shared}};
  case Csr::WarpRank:
    return {scalarForm(0, kLanes - 1)};
  default:
    return {scalarForm()};
  }
}

std::optional<Lanes<unsigned>> Inference::shuffleSources(Action action, const Form &control) const {
  if (control.hasVector() || control.hasScalars() || control.anchor != Anchor::Zero)
    return std::nullopt;
  Lanes<unsigned> sources;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    sources[lane] = shuffleSource(
        action, lane, control.constant + forms.pattern(control.offsets)[lane], kAllLanes);
  return sources;
}

Plan Inference::planShuffle(const State &state, const Step &step) {
  const Form value = formIn(state, step.a);
  if (value.isUniform())
    return {value, Plan::Copy};
  Form result = vectorForm(value.lowest, value.highest);
  if (step.after.needsOnlyLowWord(step.d) && !result.fitsWord())
    result = formOf(Type::I32, false);
  const auto sources = shuffleSources(step.operation.action, formIn(state, step.b));
  if (!sources)
    return {result, Plan::Routine};
  if (!value.hasVector() && value.steps == kNoPattern && hasAllLanes(state)) {
    const LanePattern &offsets = forms.pattern(value.offsets);
    const uint64_t ofFirst = offsets[sources->front()];
    Form moved = value;
    moved.constant += ofFirst;
    if (moved.anchor == Anchor::Held)
      moved.constant &= lowBits(moved.knownBits);
    moved.offsets =
        forms.intern(patternOf([&](unsigned lane) { return offsets[(*sources)[lane]] - ofFirst; }));
    return {moved, Plan::Reordered};
  }
  // A broadcast, on the bet that its source is active.
  if (std::ranges::count(*sources, sources->front()) == kLanes && step.caution == Caution::None)
    return {scalarForm(result.lowest, result.highest)};
  return {result};
}

} // namespace vx::simx::jit
