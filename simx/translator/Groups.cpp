// Keeps a short divergent region inside its trace.
//
// The two groups of lanes are translated one after the other, each under its own mask and each
// starting from the values that the registers had at the split. The second join blends their
// results. The warp's own mask and divergence stack are not touched, unless the trace is left in
// between: such an exit blends as a join would, and then does what the splits so far have put off.
#include "simx/translator/Liveness.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

constexpr RegSet kAllRegs = ~RegSet{1};

} // namespace

Scalar Recorder::divergenceDepth() {
  return scalars.load(Type::U32, fieldOf(warp, warp.depth)) + regions.size();
}

Scalar Recorder::countLanes(Scalar lanes) {
  return lanes.isConstant() ? Scalar::constant(std::popcount(lanes.offset))
                            : Scalar{lir.general(Inst::kIdPopcnt, {scalars.reg(lanes)})};
}

void Recorder::discountIdleLanes(uint32_t executed) {
  if (regions.empty())
    return;
  const Scalar idle = countLanes(scalars.compute({Action::Xor}, entryLanes(), activeLanes()));
  const Scalar excess =
      scalars.compute({Action::Mul}, idle, Scalar::constant(executed - groupStart));
  lir.effect(Inst::kIdSub, {fieldOf(*warp.context, warp.context->counters.threadInstructions),
                            scalars.reg(excess)});
}

void Recorder::endGroup() {
  discountIdleLanes(executedCount + 1);
  groupStart = executedCount + 1;
  spills.clear();
}

void Recorder::enterRegion(Scalar firstLanes) {
  // The interpreter is about to park and overwrite registers, so their forms are taken now.
  if (!frozenInputs) {
    warp.context->engine.settle(warp, kAllRegs, 0);
    warp.context->engine.dropPatterns(warp, caution.unpatterned);
    frozenInputs.emplace();
    for (Reg reg = 0; reg < kArchitecturalRegs; ++reg)
      (*frozenInputs)[reg] = warp.regs.patterned(reg);
  }
  endGroup();
  regions.push_back({.allLanes = activeLanes(),
                     .groupLanes = firstLanes,
                     .resumePc = op().next->pc,
                     .atSplit = values,
                     .ofOthers = values,
                     .liveAtSplit = liveRegisters(*op().next, kAllRegs)});
  regions.back().liveInOthers = regions.back().liveAtSplit;
}

void Recorder::joinGroup() {
  endGroup();
  Region &region = regions.back();
  if (!region.inSecondGroup) {
    region.inSecondGroup = true;
    region.groupLanes = scalars.compute({Action::Xor}, region.allLanes, region.groupLanes);
    region.ofOthers = std::exchange(values, region.atSplit);
    region.liveInOthers = liveRegisters(*op().next, kAllRegs);
    return;
  }
  Values joined = region.atSplit;
  for (const unsigned reg : SetBits(dirty))
    joined[reg] = blend(region, reg, values[reg]);
  values = joined;
  regions.pop_back();
}

std::optional<Value> Recorder::blend(const Region &region, Reg reg, std::optional<Value> ours) {
  // A group that has no value for a register is not going to read it.
  const std::optional<Value> &theirs = region.ofOthers[reg] ? region.ofOthers[reg] : inputs[reg];
  if (!ours)
    ours = inputs[reg];
  if (!ours || !theirs)
    return ours ? ours : theirs;
  if (ours == theirs || (region.liveInOthers & setOf(reg)) == 0)
    return ours;

  const bool isWide = !isKnownNarrow(*ours) || !isKnownNarrow(*theirs);
  return vectors.select(truthOf(region.groupLanes), bitsOf(*ours, isFloatReg(reg), isWide),
                        bitsOf(*theirs, isFloatReg(reg), isWide));
}

bool Recorder::isKnownNarrow(const Value &value) const {
  const auto *patterned = std::get_if<PatternValue>(&value);
  if (patterned == nullptr)
    return !isWideVector(value);
  const Scalar base = patterned->base;
  return patterned->form == kUniform &&
         (base.isConstant()
              ? fitsInt32(base.offset)
              : base.offset == 0 && lir.nodes[base.root.index].inst == Inst::kIdMovsxd);
}

void Recorder::pushDivergences() {
  const Scalar outerDepth = divergenceDepth() + -regions.size();
  const Divergence &model = warp.divergences[0];
  const Scalar stack{lir.general(Inst::kIdLea, {fieldOf(warp, model.resumePc)})};
  const Ref top = scalars.reg(
      scalars.compute({Action::Add}, stack,
                      scalars.compute({Action::Mul}, outerDepth, Scalar::constant(sizeof model))));
  for (size_t i = 0; i < regions.size(); ++i) {
    const auto store = [&](const auto &member, Scalar value) {
      scalars.store(at(top, i * sizeof model + offsetIn(model.resumePc, member), sizeof member),
                    value);
    };
    store(model.resumePc, Scalar::constant(regions[i].resumePc));
    store(model.mask, regions[i].allLanes);
    store(model.inSecondGroup, Scalar::constant(regions[i].inSecondGroup ? 1 : 0));
  }
  scalars.store(fieldOf(warp, warp.depth), divergenceDepth());
  scalars.store(inScratch(kNewMaskScratch, sizeof(LaneMask)), activeLanes());
}

} // namespace vx::simx
