// Translates votes, shuffles and reads of CSRs.
#include "simx/model/Semantics.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

using isa::Csr;
using x86::VPCmpImm;

Value vote(Recorder &r) {
  Scalars &scalars = r.scalars;
  const Action action = r.op().operation.action;
  const Scalar ayes = r.activeAmong(conditionOf(r, r.op().a));
  const Scalar noes = scalars.compute({Action::Xor}, ayes, r.activeLanes());
  const auto isZero = [&](Scalar x) {
    return scalars.compute({Action::Sltu}, x, Scalar::constant(1));
  };

  Scalar result = ayes;
  if (action == Action::VoteAll)
    result = isZero(noes);
  else if (action == Action::VoteAny)
    result = scalars.compute({Action::Sltu}, Scalar::constant(0), ayes);
  else if (action == Action::VoteUni)
    result = isZero(scalars.compute({Action::Mul}, ayes, noes));
  return PatternValue{kUniform, result};
}

/// shuffleSource for all lanes, as if all were active.
Vec shuffleSources(Recorder &r) {
  Vectors &v = r.vectors;
  const Action action = r.op().operation.action;
  const Value held = r.read(r.op().b);
  if (const auto *known = std::get_if<PatternValue>(&held); known && known->base.isConstant()) {
    Lanes<uint64_t> sources = r.warp.context->patterns[known->form].offsets;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      sources[lane] = shuffleSource(action, lane, known->base.offset + sources[lane], kAllLanes);
    return v.constant(false, sources);
  }

  const Vec control = r.bits(r.op().b, false);
  const auto field = [&](int position) {
    return v.map(kAnd, v.map(kShiftRight, control, imm(position)), v.splat(false, 63));
  };
  const Vec lanes = v.constant(false, multiplesOf(1));
  const Vec first = v.map(kAnd, lanes, field(12));
  const auto withinSegment = [&](const Vec &offset) {
    return v.map(kOr, first, v.map({Inst::kIdVpandnd, Inst::kIdNone}, field(12), offset));
  };

  Vec source = withinSegment(field(0));
  if (action != Action::ShflIdx)
    source =
        v.map(action == Action::ShflUp ? kSubtract : (action == Action::ShflDown ? kAdd : kXor),
              lanes, field(0));
  const Truth inRange = action == Action::ShflUp
                            ? v.compare(kCompare, source, first, predicate(VPCmpImm::kGE))
                            : v.compare(kCompare, source,
                                        v.map({Inst::kIdVpminud, Inst::kIdNone},
                                              withinSegment(field(6)), v.splat(false, kLanes - 1)),
                                        predicate(VPCmpImm::kLE));
  return v.select(inRange, source, lanes);
}

Value shuffle(Recorder &r) {
  Vectors &v = r.vectors;
  const Reg reg = r.op().a;
  const Value value = r.read(reg);
  if (uniformIn(value))
    return value;

  Vec sources = shuffleSources(r);
  if (!r.hasAllLanes()) {
    const Vec bits =
        v.map({Inst::kIdVpsrlvd, Inst::kIdNone}, v.splat(false, r.activeLanes()), sources);
    sources = v.select(v.compare(kTestAny, bits, v.splat(false, 1)), sources,
                       v.constant(false, multiplesOf(1)));
  }
  const auto permute = [&](const Vec &words) {
    return Vectors::build(false, [&](unsigned i) {
      return r.lir.vector(Inst::kIdVpermt2d, {words.parts[0], sources.parts[i], words.parts[1]},
                          {.tied = true, .folds = true});
    });
  };
  const Vec low = permute(r.bits(reg, false));
  return r.fitsNarrow(reg) ? low : v.joinWords(low, permute(v.highWords(r.bits(reg, true))));
}

std::optional<Value> readCsr(Recorder &r) {
  const Warp &warp = r.warp;
  const Csr csr{r.op().instruction.csr};
  const auto valueOf = [&](const auto &field, Form form = kUniform) {
    return PatternValue{
        form, r.scalars.load(sizeof field == 4 ? Type::U32 : Type::U64, fieldOf(warp, field))};
  };
  if (writesCsr(r.op().instruction))
    return std::nullopt;
  if (csr == Csr::ActiveLanes)
    return PatternValue{kUniform, r.activeLanes()};
  if (csr == Csr::Mscratch)
    return valueOf(warp.scratch);
  if (Csr::BlockIdX <= csr && csr <= Csr::BlockIdZ)
    return valueOf(warp.blockIndex[axisOf(csr, Csr::BlockIdX)]);

  const size_t index = std::ranges::find(kSteadyCsrs, csr) - std::begin(kSteadyCsrs);
  if (index == std::size(kSteadyCsrs))
    return std::nullopt;
  const Patterned &steady = warp.steadyCsrs[index];
  if (!hasPattern(steady.form) || (differsByLane(csr) && !r.maySpeculate()))
    return std::nullopt;
  if (differsByLane(csr))
    r.guard(
        {Lir::test(Inst::kIdCmp, fieldOf(warp, steady.form), imm(steady.form), x86::CondCode::kE)},
        r.translateAgain());
  return valueOf(steady.base, steady.form);
}

} // namespace

bool translateCollective(Recorder &r) {
  const Operation operation = r.op().operation;
  std::optional<Value> result;
  if (operation.isVote())
    result = vote(r);
  else if (operation.isShuffle())
    result = shuffle(r);
  else if (operation.isCsr())
    result = readCsr(r);
  if (result)
    r.write(r.op().d, *result);
  return result.has_value() || operation.action == Action::Wsync;
}

} // namespace vx::simx
