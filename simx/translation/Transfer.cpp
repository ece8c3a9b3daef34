#include "simx/translation/Transfer.h"

#include "isa/model/Semantics.h"
#include "simx/translation/FrameValues.h"

#include <utility>

namespace vx::simx::jit {
namespace {

struct Party {
  LaneMask lanes;
  uint32_t checkpoint;
};

/// A checkpoint's scopes, and the lanes that are in each. Level 0 is the whole warp.
struct Nesting {
  Nesting(const Translation &translation, const Checkpoint &checkpoint) {
    for (uint32_t scope = checkpoint.scope; scope != kNone;
         scope = translation.scopes[scope].parent)
      ++levels;
    uint32_t scope = checkpoint.scope;
    for (unsigned level = levels; level > 0; scope = scopes[level--]->parent)
      scopes[level] = &translation.scopes[scope];
  }

  bool isSide(unsigned level) const { return scopes[level]->resumeOffset != kNone; }

  /// The lanes that have entered a level but are not in it now.
  Party outsiders(unsigned level, const Frame &frame) const {
    const bool wait = isSide(level) && frame.levels[level].waiting != 0;
    return {inside[level - 1] & ~inside[level],
            wait ? scopes[level]->otherSide : scopes[level]->after};
  }

  unsigned levels = 0;
  std::array<const Scope *, kMaxLevels + 1> scopes;
  std::array<LaneMask, kMaxLevels + 1> inside;
};

std::span<const Binding> bindingsAt(const Translation &translation, const Checkpoint &checkpoint) {
  return std::span(translation.bindings).subspan(checkpoint.firstBinding, checkpoint.bindingCount);
}

/// Works out the masks from the divergence stack. That does not show which lanes have left a loop,
/// so with two loops between masks that it does show, none may have.
bool recoverLevels(const Team &team, const Checkpoint &checkpoint, const Warp &warp,
                   Nesting &nesting, Frame &frame) {
  std::array<uint32_t, kMaxLevels + 2> depths{};
  for (unsigned level = 1; level <= nesting.levels; ++level) {
    const uint32_t depth = depths[level];
    const Scope &scope = *nesting.scopes[level];
    const bool hasParted =
        depth < warp.depth && nesting.isSide(level) &&
        warp.divergences[depth].resumePc == team.codeAddress + scope.resumeOffset &&
        warp.partings[depth].callPath == scope.callPath;
    depths[level + 1] = depth + (hasParted ? 1 : 0);
  }
  if (depths[nesting.levels + 1] != warp.depth)
    return false;

  nesting.inside[0] = warp.grid->lanesOf(warp.placement.rank);
  const auto mayDiverge = [&](unsigned level) { return (checkpoint.diverging >> level & 1) != 0; };
  for (unsigned level = 1; level <= nesting.levels; ++level) {
    const uint32_t depth = depths[level];
    const LaneMask entered = nesting.inside[level] = nesting.inside[level - 1];
    frame.levels[level] = {entered, 0, depth};
    if (depths[level + 1] != depth) {
      const Divergence &divergence = warp.divergences[depth];
      const LaneMask second = entered & ~warp.partings[depth].firstGroup;
      if (divergence.mask != entered || !mayDiverge(level))
        return false;
      nesting.inside[level] = divergence.inSecondGroup ? second : entered & ~second;
      frame.levels[level].waiting = divergence.inSecondGroup ? 0 : second;
    } else if (!nesting.isSide(level) && mayDiverge(level)) {
      bool isInnermost = true;
      for (unsigned inner = level + 1; inner <= nesting.levels && depths[inner + 1] == depth;
           ++inner)
        isInnermost = isInnermost && (nesting.isSide(inner) || !mayDiverge(inner));
      const LaneMask shown = depth < warp.depth ? warp.divergences[depth].mask : warp.mask;
      if ((shown & ~entered) != 0 || (!isInnermost && shown != entered))
        return false;
      nesting.inside[level] = shown;
    }
  }
  return nesting.inside[nesting.levels] == warp.mask;
}

Lanes<uint64_t> valuesOf(const Warp &warp, Variable variable, LaneMask lanes) {
  if (variable < kFirstSlot && lanes == warp.regs.active &&
      (warp.regs.missing & setOf(variable)) == 0)
    return warp.activeValues(variable);
  Lanes<uint64_t> values{};
  for (const unsigned lane : SetBits(lanes)) {
    if (variable < kFirstSlot) {
      values[lane] = warp.peek(variable, lane);
      continue;
    }
    uint8_t *host =
        warp.memory.stackRows + stackRowOffset((variable - kFirstSlot) * kSlotBytes, lane);
    values[lane] = Location(Location::Space::Stack, host, kSlotBytes).load();
  }
  return values;
}

/// In the cheapest of the interpreter's forms that `lanes` allow.
void setRegister(Warp &warp, Reg reg, const Lanes<uint64_t> &values, LaneMask lanes,
                 bool hasPattern) {
  Registers &regs = warp.regs;
  const Type narrow = isFloatReg(reg) ? Type::F32 : Type::I32;
  const uint64_t first = values[lowestLane(lanes)];
  bool isUniform = true;
  bool isNarrow = true;
  for (const unsigned lane : SetBits(lanes)) {
    isUniform &= values[lane] == first;
    isNarrow &= values[lane] == extend(narrow, values[lane]);
  }
  if (isUniform)
    return regs.setUniform(reg, first);
  if (const auto patterned = hasPattern ? warp.commons->patterns.intern(values) : std::nullopt)
    return regs.set(reg, *patterned);
  regs.form[reg] = isNarrow ? kNarrow : kWide;
  regs.wide[reg] = values;
  std::ranges::copy(values, regs.narrow[reg].begin());
}

/// The registers of all parties together.
class MergedRegisters {
public:
  void add(Reg reg, const Lanes<uint64_t> &values, LaneMask lanes, bool hasPattern) {
    if (known[reg] == 0) {
      merged[reg] = values;
      patterned |= hasPattern ? setOf(reg) : 0;
    }
    for (const unsigned lane : SetBits(known[reg] != 0 ? lanes : 0))
      if (std::exchange(merged[reg][lane], values[lane]) != values[lane])
        patterned &= ~setOf(reg);
    known[reg] |= lanes;
  }

  void giveTo(Warp &warp) const {
    warp.regs.reset();
    for (Reg reg = 1; reg < kArchitecturalRegs; ++reg)
      if (known[reg] != 0)
        setRegister(warp, reg, merged[reg], known[reg], (patterned & setOf(reg)) != 0);
  }

private:
  std::array<Lanes<uint64_t>, kArchitecturalRegs> merged;
  std::array<LaneMask, kArchitecturalRegs> known{};
  RegSet patterned = 0;
};

} // namespace

void prepareFrame(Frame &frame, Warp &warp) {
  frame.warp = &warp;
  frame.stackRows = warp.memory.stackRows;
  std::ranges::transform(kFrameCsrs, frame.csrs,
                         [&](isa::Csr csr) { return warp.readCsr(csr, 0); });
  frame.csrs[frameIndexOf(isa::Csr::Mscratch)] = warp.grid->arguments;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Patterned id = warp.commons->threadIds[warp.placement.rank][axis];
    std::ranges::transform(warp.commons->patterns[id.form].lowWords, frame.threadIds[axis].begin(),
                           [&](uint32_t offset) { return id.base + offset; });
  }
}

bool moveIntoFrame(const Team &team, const Checkpoint &checkpoint, const Warp &warp, Frame &frame) {
  const Translation &translation = *team.translation;
  Nesting nesting(translation, checkpoint);
  if (!recoverLevels(team, checkpoint, warp, nesting, frame))
    return false;

  FrameValues values(team, frame);
  const auto fits = [&](const Checkpoint &at, LaneMask lanes) {
    return std::ranges::all_of(bindingsAt(translation, at), [&](const Binding &binding) {
      return values.fit(binding, valuesOf(warp, binding.variable, lanes), lanes);
    });
  };
  if (!fits(checkpoint, warp.mask))
    return false;
  for (unsigned level = 1; level <= nesting.levels; ++level)
    if (const auto [lanes, at] = nesting.outsiders(level, frame);
        lanes != 0 && (at == kNone || !fits(translation.checkpoints[at], lanes)))
      return false;
  frame.mask = warp.mask;
  frame.depth = warp.depth;
  frame.pauses = warp.pace.pauses;
  return true;
}

void moveOutOfFrame(const Team &team, const Checkpoint &checkpoint, Frame &frame, Warp &warp) {
  const Translation &translation = *team.translation;
  Nesting nesting(translation, checkpoint);
  for (unsigned level = 0; level < nesting.levels; ++level)
    nesting.inside[level] = frame.levels[level + 1].entered;
  nesting.inside[nesting.levels] = frame.mask;

  MergedRegisters registers;
  const FrameValues values(team, frame);
  const auto collect = [&](const Checkpoint &at, LaneMask lanes) {
    for (const Binding &binding : bindingsAt(translation, at))
      if (const Form &form = translation.forms[binding.form]; binding.variable < kFirstSlot)
        registers.add(binding.variable, values.read(binding), lanes, !form.hasVector());
  };
  collect(checkpoint, frame.mask);
  warp.depth = 0;
  for (unsigned level = 1; level <= nesting.levels; ++level) {
    const auto [lanes, at] = nesting.outsiders(level, frame);
    if (lanes == 0)
      continue;
    collect(translation.checkpoints[at], lanes);
    if (!nesting.isSide(level))
      continue;
    const Scope &scope = *nesting.scopes[level];
    const bool isSecond = frame.levels[level].waiting == 0;
    warp.partings[warp.depth] = {isSecond ? lanes : nesting.inside[level], scope.callPath};
    warp.divergences[warp.depth++] = {team.codeAddress + scope.resumeOffset,
                                      nesting.inside[level - 1], isSecond};
  }
  // Code that is not vxcc's may switch on the lanes past the end of the block.
  if (const LaneMask spare = ~nesting.inside[0];
      spare != 0 && !translation.specialization.followsKernelAbi)
    for (Reg reg = 1; reg < kArchitecturalRegs; ++reg)
      registers.add(reg, valuesOf(warp, reg, spare), spare, false);

  registers.giveTo(warp);
  warp.commons->engine.setMask(warp, frame.mask);
  warp.callPath = checkpoint.callPath;
  warp.pace = {static_cast<Memories>(checkpoint.loaded), frame.pauses};
  warp.next = &warp.commons->code.at(team.codeAddress + checkpoint.offset);
  // If it waits at a barrier, that is the instruction before.
  warp.stoppedAt = warp.next->pc - isa::kInstructionBytes;
}

} // namespace vx::simx::jit
