#include "simx/translator/Allocator.h"

#include "simx/model/Lanes.h"

#include <algorithm>
#include <stdexcept>

namespace vx::simx {
namespace {

struct RegisterKind {
  uint32_t allocatable;
  unsigned bytes;
  InstId move;
};

constexpr uint32_t kReservedGeneral = 1U << x86::Gp::kIdAx | 1U << x86::Gp::kIdDx |
                                      1U << x86::Gp::kIdSp | 1U << x86::Gp::kIdBx |
                                      1U << x86::Gp::kIdBp;

/// Indexed by Node::Kind. k0 cannot mask an instruction.
constexpr RegisterKind kRegisterKinds[] = {{0xFFFF & ~kReservedGeneral, 8, Inst::kIdMov},
                                           {0xFFFFFFFF, kVectorBytes, Inst::kIdVmovdqa64},
                                           {0xFE, 4, Inst::kIdKmovd}};

asmjit::Operand hostRegister(Node::Kind kind, unsigned id, unsigned bytes = 0) {
  if (kind == Node::Mask)
    return x86::k(id);
  if (kind == Node::Vector && bytes == 16)
    return x86::xmm(id);
  if (kind == Node::Vector)
    return bytes == 32 ? asmjit::Operand(x86::ymm(id)) : x86::zmm(id);
  if (bytes == 1)
    return x86::gpb(id);
  if (bytes == 2)
    return x86::gpw(id);
  return bytes == 4 ? asmjit::Operand(x86::gpd(id)) : x86::gpq(id);
}

template <class Visitor> void forEachInput(const Node &node, Visitor visit) {
  for (const Operand &operand : node.operands)
    if (operand.ref)
      visit(operand.ref);
  if (node.traits.mask)
    visit(node.traits.mask);
}

/// The operand that may stay in memory, if any.
const Operand *foldableOperand(const Node &node) {
  if (!node.traits.folds)
    return nullptr;
  for (size_t i = node.operands.size() - 1; i > 0; --i)
    if (node.operands[i].kind == Operand::Value)
      return &node.operands[i];
  return nullptr;
}

} // namespace

Allocator::Allocator(x86::Assembler &assembler, const Lir &lir, const asmjit::Label &constants)
    : assembler(assembler), nodes(lir.nodes), constants(constants), usages(nodes.size()) {
  state.places.resize(nodes.size());
  analyse();
}

void Allocator::analyse() {
  std::vector<bool> usedInExit(nodes.size());
  bool inLastExit = true;
  for (size_t index = nodes.size(); index-- > 0;) {
    const Node &node = nodes[index];
    Usage &usage = usages[index];
    inLastExit = inLastExit && node.inExit;
    usage.needed |= node.kind >= Node::Effect;
    if (!usage.needed)
      continue;

    bool hasInputs = false;
    forEachInput(node, [&](Ref input) {
      hasInputs = true;
      Usage &used = usages[input.index];
      used.needed = true;
      used.last = std::max(used.last, index);
      if (!node.inExit || inLastExit || nodes[input.index].inExit)
        used.near.push_back(index);
      if (node.inExit)
        usedInExit[input.index] = true;
    });
    // Exit code overwrites the warp's registers, so it must not load from them late.
    const bool mayGoStale = node.operands[0].kind == Operand::InWarp && usedInExit[index];
    usage.remade = node.kind < Node::Effect && !hasInputs && !node.traits.unique && !mayGoStale;
  }
}

size_t Allocator::nextUse(Ref value) const {
  const std::vector<size_t> &uses = usages[value.index].near;
  const auto next = std::upper_bound(uses.rbegin(), uses.rend(), position);
  return next != uses.rend() ? *next : SIZE_MAX;
}

bool Allocator::canFold(Ref value) const {
  const Node &node = nodes[value.index];
  const bool isInMemory = !usages[value.index].remade || node.inst == Inst::kIdVmovdqa64;
  const bool isWorthARegister = nextUse(value) != SIZE_MAX && freeRegister(node.kind) >= 0;
  return node.kind == Node::Vector && isInMemory && !isWorthARegister;
}

int Allocator::freeRegister(Node::Kind kind) const {
  for (const unsigned reg : SetBits(kRegisterKinds[kind].allocatable & ~pinned[kind]))
    if (!state.holders[kind][reg])
      return static_cast<int>(reg);
  return -1;
}

unsigned Allocator::takeRegister(Node::Kind kind) {
  if (const int reg = freeRegister(kind); reg >= 0)
    return reg;
  Ref victim;
  for (const unsigned reg : SetBits(kRegisterKinds[kind].allocatable & ~pinned[kind]))
    if (const Ref holder = state.holders[kind][reg]; !victim || nextUse(holder) > nextUse(victim))
      victim = holder;

  State::Place &place = state.places[victim.index];
  const unsigned reg = std::exchange(place.reg, -1);
  state.holders[kind][reg] = {};
  if (place.slot < 0 && !usages[victim.index].remade) {
    if (state.usedSlots.all())
      throw std::length_error("a trace has too many live values");
    for (place.slot = 0; state.usedSlots[place.slot];)
      ++place.slot;
    state.usedSlots.set(place.slot);
    assembler.emit(kRegisterKinds[kind].move, slotOf(victim), hostRegister(kind, reg));
  }
  return reg;
}

void Allocator::assign(Ref value, unsigned reg) {
  const Node::Kind kind = nodes[value.index].kind;
  state.holders[kind][reg] = value;
  state.places[value.index].reg = static_cast<int8_t>(reg);
}

void Allocator::copyInto(unsigned reg, Ref value) {
  const Node &node = nodes[value.index];
  if (state.places[value.index].reg < 0 && usages[value.index].remade)
    emitInstruction(node, reg);
  else
    assembler.emit(kRegisterKinds[node.kind].move, hostRegister(node.kind, reg), resolve(value));
}

void Allocator::load(Ref value) {
  const Node::Kind kind = nodes[value.index].kind;
  if (state.places[value.index].reg < 0) {
    const unsigned reg = takeRegister(kind);
    copyInto(reg, value);
    assign(value, reg);
  }
  pinned[kind] |= 1U << state.places[value.index].reg;
}

void Allocator::release(Ref value) {
  const State::Place place = std::exchange(state.places[value.index], {});
  if (place.reg >= 0)
    state.holders[nodes[value.index].kind][place.reg] = {};
  if (place.slot >= 0)
    state.usedSlots.reset(place.slot);
}

x86::Mem Allocator::slotOf(Ref value) const {
  return x86::ptr(x86::rsp, kScratchBytes + state.places[value.index].slot * kVectorBytes,
                  kRegisterKinds[nodes[value.index].kind].bytes);
}

asmjit::Operand Allocator::resolve(const Operand &operand) const {
  const auto displacement = static_cast<int32_t>(operand.number);
  switch (operand.kind) {
  case Operand::None:
    return {};
  case Operand::Immediate:
    return asmjit::Imm(operand.number);
  case Operand::AtValue:
    return x86::ptr(x86::gpq(state.places[operand.ref.index].reg), displacement, operand.bytes);
  case Operand::InWarp:
    return x86::ptr(kWarpRegister, displacement, operand.bytes);
  case Operand::InContext:
    return x86::ptr(kContextRegister, displacement, operand.bytes);
  case Operand::InScratch:
    return x86::ptr(x86::rsp, displacement, operand.bytes);
  case Operand::InConstants:
    return x86::ptr(constants, displacement, operand.bytes);
  case Operand::Value:
    break;
  }
  const Node &node = nodes[operand.ref.index];
  if (const int reg = state.places[operand.ref.index].reg; reg >= 0)
    return hostRegister(node.kind, reg, operand.bytes);
  return usages[operand.ref.index].remade ? resolve(node.operands[0]) : slotOf(operand.ref);
}

void Allocator::emitInstruction(const Node &node, unsigned resultRegister) {
  std::array<asmjit::Operand, 5> operands;
  size_t count = 0;
  if (node.kind < Node::Effect)
    operands[count++] = hostRegister(node.kind, resultRegister, node.traits.bytes);
  for (const Operand &operand : std::span(node.operands).subspan(node.traits.tied ? 1 : 0))
    if (operand.kind != Operand::None)
      operands[count++] = resolve(operand);
  if (node.traits.compound != nullptr)
    return node.traits.compound(assembler, operands.data());

  assembler.addInstOptions(node.traits.options);
  if (node.traits.mask) {
    assembler.k(x86::k(state.places[node.traits.mask.index].reg));
    if (node.traits.zeroing)
      assembler.z();
  }
  assembler.emitOpArray(node.inst, operands.data(), count);
}

void Allocator::emit(size_t index) {
  const Node &node = nodes[index];
  if (!usages[index].needed || usages[index].remade)
    return;
  position = index;
  pinned = {};
  const auto dies = [&](Ref value) { return usages[value.index].last == index; };

  // Whatever is in a register already stays there while the rest is loaded.
  forEachInput(node, [&](Ref input) {
    if (state.places[input.index].reg >= 0)
      load(input);
  });
  const Operand *foldable = foldableOperand(node);
  for (const Operand &operand : std::span(node.operands).subspan(node.traits.tied ? 1 : 0))
    if (operand.ref && !(&operand == foldable && canFold(operand.ref)))
      load(operand.ref);
  if (node.traits.mask)
    load(node.traits.mask);

  int result = -1;
  for (const Operand &operand : std::span(node.operands).first(node.traits.tied ? 1 : 4))
    if (result < 0 && operand.ref && nodes[operand.ref.index].kind == node.kind &&
        dies(operand.ref))
      result = state.places[operand.ref.index].reg;
  if (result < 0 && node.kind < Node::Effect) {
    result = static_cast<int>(takeRegister(node.kind));
    if (node.traits.tied)
      copyInto(result, node.operands[0].ref);
  }

  emitInstruction(node, result);
  releaseOperands(index, index + 1);
  if (result >= 0)
    assign({static_cast<int32_t>(index)}, result);
}

void Allocator::loadOperands(size_t first, size_t end) {
  position = first;
  pinned = {};
  for (size_t index = first; index < end; ++index)
    forEachInput(nodes[index], [&](Ref input) { load(input); });
}

void Allocator::releaseOperands(size_t first, size_t end) {
  for (size_t index = first; index < end; ++index)
    forEachInput(nodes[index], [&](Ref input) {
      if (usages[input.index].last < end)
        release(input);
    });
}

void Allocator::emitTest(size_t index) { emitInstruction(nodes[index], 0); }

} // namespace vx::simx
