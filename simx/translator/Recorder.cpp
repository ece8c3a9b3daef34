#include "simx/translator/Recorder.h"

#include "simx/model/Semantics.h"
#include "simx/translator/Liveness.h"

namespace vx::simx {

Recorder::Recorder(Warp &warp, Caution caution)
    : warp(warp), caution(caution), entersWithAllLanes(warp.mask == kAllLanes) {
  trace.head = warp.next;
  assumeAt(offsetIn(warp, warp.mask), sizeof warp.mask, kAllLanes, entersWithAllLanes);
}

void Recorder::assumeAt(int32_t offset, unsigned bytes, uint32_t value, bool isEqual) {
  if (std::ranges::count(trace.assumptions, offset, &Assumption::offset) == 0)
    trace.assumptions.push_back({offset, static_cast<uint8_t>(bytes), value, isEqual});
}

Scalar Recorder::entryLanes() {
  return entersWithAllLanes ? Scalar::constant(kAllLanes)
                            : scalars.load(Type::U32, fieldOf(warp, warp.mask));
}

Truth Recorder::truthOf(Scalar lanes) {
  return {1, {lir.mask(Inst::kIdKmovd, {lowBytes(scalars.reg(lanes), 4)})}};
}

Scalar Recorder::lowestActiveLane() {
  return hasAllLanes() ? Scalar::constant(0)
                       : Scalar{lir.general(Inst::kIdTzcnt, {activeLanes().root})};
}

Scalar Recorder::highestActiveLane() {
  return hasAllLanes() ? Scalar::constant(kLanes - 1)
                       : Scalar{lir.general(Inst::kIdBsr, {activeLanes().root})};
}

Scalar Recorder::activeAmong(const Truth &truth) {
  const Scalar lanes{lir.general(Inst::kIdKmovd, {vectors.whole(truth)}, {.bytes = 4})};
  return hasAllLanes() ? lanes : scalars.compute({Action::And}, lanes, activeLanes());
}

Operand Recorder::vectorHome(Reg reg, bool isWide, unsigned part) const {
  const Registers &regs = warp.regs;
  const int32_t start = isWide ? offsetIn(warp, regs.wide[reg]) : offsetIn(warp, regs.narrow[reg]);
  return {Operand::InWarp, {}, start + part * kVectorBytes, kVectorBytes};
}

Value Recorder::readFromWarp(Reg reg) {
  const Registers &regs = warp.regs;
  trace.reads |= setOf(reg);
  if ((caution.unpatterned & setOf(reg)) != 0) {
    trace.unpatterned |= setOf(reg);
    warp.context->engine.dropPatterns(warp, setOf(reg));
  }
  const Patterned found = frozenInputs ? (*frozenInputs)[reg] : regs.patterned(reg);
  const Form form = entryForms[reg] = found.form;
  assumeAt(offsetIn(warp, regs.form[reg]), sizeof form, form, true);
  if (!hasPattern(form))
    return Vectors::build(form == kWide, [&](unsigned i) {
      return lir.vector(Inst::kIdVmovdqa64, {vectorHome(reg, form == kWide, i)});
    });

  Operand base = fieldOf(warp, regs.base[reg]);
  if (!isFloatReg(reg))
    return PatternValue{form, scalars.load(Type::I64, base)};
  const bool isBoxed = extend(Type::F32, found.base) == found.base;
  assumeAt(base.number + 4, 4, UINT32_MAX, isBoxed);
  base.bytes = isBoxed ? 4 : 8;
  return Vectors::uniform(!isBoxed, lir.vector(kBroadcast.of(!isBoxed), {base}));
}

Value Recorder::input(Reg reg) {
  std::optional<Value> &value = inputs[reg];
  return value ? *value : value.emplace(readFromWarp(reg));
}

Value Recorder::read(Reg reg) {
  if (setOf(reg) == 0)
    return PatternValue{kUniform, Scalar::constant(reg == kImmediateReg ? op().immediate : 0)};
  const std::optional<Value> &value = values[reg];
  return value ? *value : input(reg);
}

void Recorder::write(Reg reg, const Value &value) {
  if (setOf(reg) == 0)
    return;
  // Lanes that wait may need the old value, and exit code cannot ask for it.
  for (const Region &region : regions)
    if ((region.liveAtSplit & setOf(reg)) != 0 && !region.atSplit[reg])
      input(reg);
  dirty |= setOf(reg);
  const Vec *vector = std::get_if<Vec>(&value);
  if (vector == nullptr || !vector->isUniform || isFloatReg(reg)) {
    values[reg] = value;
    return;
  }
  const Type type = vector->isWide ? Type::I64 : Type::I32;
  values[reg] = PatternValue{kUniform, scalars.extend(type, vectors.firstLane(*vector))};
}

Vec Recorder::bitsOf(const Value &value, bool isFloat, bool isWide) {
  if (const auto *patterned = std::get_if<PatternValue>(&value)) {
    const Vec base = vectors.splat(isWide, patterned->base);
    if (patterned->form == kUniform)
      return base;
    const Pattern &pattern = warp.context->patterns[patterned->form];
    return vectors.map(kAdd, base, vectors.constant(isWide, pattern.offsets));
  }
  if (const auto *truth = std::get_if<Truth>(&value))
    return vectors.zeroUnless(*truth, vectors.splat(isWide, 1));

  const Vec vector = vectors.canonical(std::get<Vec>(value));
  if (!isWide || vector.isWide)
    return isWide ? vector : vectors.lowWords(vector);
  const Vec extended = vectors.convert(Inst::kIdVpmovsxdq, vector, true);
  return isFloat ? vectors.map(kOr, extended, vectors.splat(true, extend(Type::F32, 0))) : extended;
}

bool Recorder::fitsNarrow(Reg reg) {
  const Value value = read(reg);
  const auto *patterned = std::get_if<PatternValue>(&value);
  if (patterned == nullptr)
    return !isWideVector(value);

  const Pattern &pattern = warp.context->patterns[patterned->form];
  const uint64_t bias = static_cast<uint64_t>(pattern.min) - INT32_MIN;
  const uint64_t limit = UINT32_MAX - pattern.span();
  const Scalar base = patterned->base;
  const uint64_t observed = base.isConstant() ? base.offset : observedBase(reg, patterned->form);
  if (pattern.span() > UINT32_MAX || observed + bias > limit)
    return false;
  if (!base.isConstant() && maySpeculate())
    guard({Lir::test(Inst::kIdCmp, scalars.reg(base + bias), lir.constant(limit),
                     x86::CondCode::kBE)},
          translateAgain());
  return base.isConstant() || maySpeculate();
}

uint64_t Recorder::observedBase(Reg reg, Form form) const {
  if (reg == kImmediateReg)
    return op().immediate;
  const unsigned lane = lowestLane(warp.mask);
  return warp.peek(reg, lane) - warp.context->patterns[form].offsets[lane];
}

Lanes<uint64_t> Recorder::observedLanes(Reg reg) const {
  Lanes<uint64_t> lanes{};
  for (const unsigned lane : SetBits(warp.mask))
    lanes[lane] = warp.peek(reg, lane);
  return lanes;
}

PatternValue Recorder::assumePattern(const Vec &wide, Form form) {
  const Lanes<uint64_t> &offsets = warp.context->patterns[form].offsets;
  const Vec bases =
      form == kUniform ? wide : vectors.map(kSubtract, wide, vectors.constant(true, offsets));
  const Scalar base = vectors.lane(bases, lowestActiveLane());
  const Truth same =
      vectors.compare(kCompare, bases, vectors.splat(true, base), predicate(x86::VPCmpImm::kEQ));
  guard({holdsInActiveLanes(same)}, translateAgain());
  return {form, base};
}

Node Recorder::equals(Scalar a, Scalar b) {
  return Lir::test(Inst::kIdCmp, scalars.reg(a), scalars.operand(b), x86::CondCode::kE);
}

void Recorder::guard(std::vector<Node> tests, Exit exit) {
  std::erase_if(tests, [&](const Node &test) { return lir.contains(test); });
  if (tests.empty())
    return;
  leave(exit);
  for (const Node &test : tests)
    lir.add(test);
}

void Recorder::writeBack(Reg reg, const Value &value) {
  const Registers &regs = warp.regs;
  Form form = kUniform;
  if (const auto *patterned = std::get_if<PatternValue>(&value)) {
    form = patterned->form;
    scalars.store(fieldOf(warp, regs.base[reg]), patterned->base);
  } else {
    const bool isWide = isWideVector(value);
    const Vec vector = bitsOf(value, isFloatReg(reg), isWide);
    if (vector.isUniform) {
      scalars.store(fieldOf(warp, regs.base[reg]),
                    scalars.extend(isWide ? Type::F64 : Type::F32, vectors.firstLane(vector)));
    } else {
      form = isWide ? kWide : kNarrow;
      for (unsigned i = 0; i < vector.partCount(); ++i)
        lir.effect(Inst::kIdVmovdqa64, {vectorHome(reg, isWide, i), vector.parts[i]});
    }
  }
  if ((trace.reads & setOf(reg)) == 0 || entryForms[reg] != form)
    lir.effect(Inst::kIdMov, {fieldOf(warp, regs.form[reg]), imm(static_cast<int16_t>(form))});
}

void Recorder::leave(Exit exit) {
  RegSet stored = liveRegisters(*exit.op, dirty);
  for (const Region &region : regions)
    stored |= region.liveInOthers & dirty;
  trace.writes |= stored;

  lir.beginExit();
  for (const unsigned reg : SetBits(stored)) {
    std::optional<Value> value = values[reg];
    for (size_t i = regions.size(); i-- > 0;)
      value = blend(regions[i], reg, value);
    if (value)
      writeBack(reg, *value);
  }
  if (!regions.empty()) {
    discountIdleLanes(exit.executed);
    pushDivergences();
    exit.setsMask = true;
  }
  if (const RegSet completed = stored & ~trace.reads; completed != 0)
    lir.effect(Inst::kIdAnd,
               {fieldOf(warp, warp.regs.missing), scalars.operand(Scalar::constant(~completed))});
  lir.endExit(exit);
}

} // namespace vx::simx
