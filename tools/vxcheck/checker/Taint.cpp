#include "tools/vxcheck/checker/Taint.h"

#include "isa/model/Semantics.h"

#include <utility>

namespace vx::check {
namespace {

using model::Action;
using model::Operation;
using model::Type;
using simx::Op;
using simx::Reg;

constexpr uint64_t kAllBits = ~uint64_t{0};
constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// A value, and those of its bits that might as well be different.
struct Operand {
  uint64_t value;
  uint64_t doubt;

  uint64_t least() const { return value & ~doubt; }
  uint64_t most() const { return value | doubt; }
  bool isSurelyZero() const { return most() == 0; }
  Operand biased() const { return {value ^ kSignBit, doubt}; }
};

/// The compiler adds such operands where the source moves or ors them.
bool cannotCarry(Operand a, Operand b) { return (a.most() & b.most()) == 0; }

bool isEqualityDoubtful(Operand a, Operand b) {
  const uint64_t doubt = a.doubt | b.doubt;
  return doubt != 0 && ((a.value ^ b.value) & ~doubt) == 0;
}

bool isUnsignedOrderDoubtful(Operand a, Operand b) {
  return a.most() >= b.least() && a.least() < b.most();
}

bool isComparisonDoubtful(Action action, Operand a, Operand b) {
  if (action == Action::Beq || action == Action::Bne)
    return isEqualityDoubtful(a, b);
  const bool isSigned = action == Action::Slt || action == Action::Blt || action == Action::Bge;
  return isSigned ? isUnsignedOrderDoubtful(a.biased(), b.biased()) : isUnsignedOrderDoubtful(a, b);
}

/// The doubtful bits of the result of integer arithmetic.
uint64_t integerDoubt(Operation operation, Operand a, Operand b) {
  const uint64_t either = a.doubt | b.doubt;
  const uint64_t carried = either | -either;

  // clang-format off
  switch (operation.action) {
  case Action::Add:      return cannotCarry(a, b) ? either : carried;
  case Action::Sub:      return carried;
  case Action::Mul:      return a.isSurelyZero() || b.isSurelyZero() ? 0 : carried;
  case Action::Xor:      return either;
  case Action::And:      return either & a.most() & b.most();
  case Action::Or:       return either & ~a.least() & ~b.least();
  case Action::Sll:
  case Action::Srl:
  case Action::Sra:      return b.doubt % 64 != 0 ? kAllBits : model::integerResult(operation, a.doubt, b.value);
  case Action::Slt:
  case Action::Sltu:     return isComparisonDoubtful(operation.action, a, b) ? 1 : 0;
  case Action::CzeroEqz:
  case Action::CzeroNez: return isEqualityDoubtful(b, {}) ? a.most() : model::integerResult(operation, a.doubt, b.value);
  default:               return kAllBits;
  }
  // clang-format on
}

uint64_t floatDoubt(const Op &op, uint64_t operands) {
  const Operation operation = op.operation;
  const uint64_t doubt = operands & model::lowBits(8 * bytesOf(operation.source));
  if (doubt == 0)
    return 0;
  if (operation.action == Action::Move || operation.isIn(Action::Fsgnj, Action::Fsgnjx))
    return doubt;
  return operation.isIn(Action::Feq, Action::Fle) ? 1 : kAllBits;
}

bool onlyMovesBits(const Op &op, Operand a, Operand b) {
  const Action action = op.operation.action;
  if (action == Action::Add)
    return cannotCarry(a, b);
  if (action == Action::CzeroEqz || action == Action::CzeroNez)
    return b.doubt == 0;
  return action == Action::Sll || op.operation.isIn(Action::Srl, Action::And) ||
         action == Action::Move || (action == Action::Fsgnj && op.a == op.b);
}

} // namespace

void WarpTaint::reset() {
  locals.reset();
  if (std::exchange(registers, 0) != 0)
    lanes = {};
}

void WarpTaint::set(Reg reg, unsigned lane, const Taint &taint) {
  if (taint.bits == 0 || simx::setOf(reg) == 0)
    return clear(reg, 1U << lane);
  if (!values)
    values = std::make_unique<decltype(values)::element_type>();
  (*values)[reg][lane] = taint;
  lanes[reg] |= 1U << lane;
  registers |= simx::setOf(reg);
}

void WarpTaint::consume(Reg reg, LaneMask used, Use use, const Sink &sink) {
  for (const unsigned lane : SetBits(lanes[reg] & used))
    sink((*values)[reg][lane].origin, lane, use);
  clear(reg, used);
}

void WarpTaint::propagate(const simx::Warp &warp, const Op &op, const Site &site,
                          const Sink &sink) {
  const Operation operation = op.operation;
  if (operation.isIntegerArithmetic() || operation.isFloatArithmetic()) {
    const LaneMask tainted = (lanes[op.a] | lanes[op.b] | lanes[op.c]) & warp.mask;
    for (const unsigned lane : SetBits(tainted))
      compute(warp, op, site, lane);
    return clear(op.d, warp.mask & ~tainted);
  }
  if (operation.isVote())
    return vote(warp, op);
  if (operation.isShuffle())
    return shuffle(warp, op);
  if (operation.isWarpProduct())
    return multiply();

  if (operation.isBranch())
    branch(warp, op, sink);
  else if (operation.action == Action::Jalr)
    consume(op.a, warp.mask, Use::Call, sink);
  else if (operation.isIn(Action::Split, Action::PredN) && operation.action != Action::Join)
    consume(op.a, doubtfulConditions(op.a, warp.mask), Use::Branch, sink);
  clear(op.d, warp.mask);
}

void WarpTaint::compute(const simx::Warp &warp, const Op &op, const Site &site, unsigned lane) {
  const Taint taints[] = {get(op.a, lane), get(op.b, lane), get(op.c, lane)};
  const Operand a{warp.peek(op.a, lane), taints[0].bits};
  const Operand b{op.b == simx::kImmediateReg ? op.immediate : warp.peek(op.b, lane),
                  taints[1].bits};

  Taint result = taints[a.doubt != 0 ? 0 : b.doubt != 0 ? 1 : 2];
  result.bits = op.operation.isIntegerArithmetic()
                    ? integerDoubt(op.operation, a, b)
                    : floatDoubt(op, a.doubt | b.doubt | taints[2].bits);
  if (op.operation.type == Type::I32)
    result.bits = model::extend(Type::I32, result.bits);
  result.origin.isRaw &= onlyMovesBits(op, a, b);
  if (!result.origin.isRaw && !result.origin.reader)
    result.origin.reader = &site;
  result.origin.isShifted |= op.operation.action == Action::Sll;
  set(op.d, lane, result);
}

void WarpTaint::branch(const simx::Warp &warp, const Op &op, const Sink &sink) {
  LaneMask doubtful = 0;
  for (const unsigned lane : SetBits((lanes[op.a] | lanes[op.b]) & warp.mask))
    if (isComparisonDoubtful(op.operation.action, {warp.peek(op.a, lane), get(op.a, lane).bits},
                             {warp.peek(op.b, lane), get(op.b, lane).bits}))
      doubtful |= 1U << lane;
  consume(op.a, doubtful, Use::Branch, sink);
  consume(op.b, doubtful, Use::Branch, sink);
}

LaneMask WarpTaint::doubtfulConditions(Reg reg, LaneMask active) const {
  LaneMask doubtful = 0;
  for (const unsigned lane : SetBits(lanes[reg] & active))
    doubtful |= (get(reg, lane).bits & 1) << lane;
  return doubtful;
}

void WarpTaint::vote(const simx::Warp &warp, const Op &op) {
  const LaneMask doubtful = doubtfulConditions(op.a, warp.mask);
  if (doubtful == 0)
    return clear(op.d, warp.mask);
  Taint result = get(op.a, model::lowestLane(doubtful));
  result.bits = op.operation.action == Action::VoteBallot ? doubtful : 1;
  result.origin.isRaw = false;
  for (const unsigned lane : SetBits(warp.mask))
    set(op.d, lane, result);
}

void WarpTaint::shuffle(const simx::Warp &warp, const Op &op) {
  Lanes<Taint> results;
  for (const unsigned lane : SetBits(warp.mask)) {
    results[lane] = get(
        op.a, model::shuffleSource(op.operation.action, lane, warp.peek(op.b, lane), warp.mask));
    if (const Taint control = get(op.b, lane); control.bits != 0)
      results[lane] = {kAllBits, control.origin};
  }
  for (const unsigned lane : SetBits(warp.mask))
    set(op.d, lane, results[lane]);
}

/// A sum is doubtful if its row of A, its column of B or its old value is.
void WarpTaint::multiply() {
  using namespace isa::tile;
  constexpr unsigned kQuads = kLanes / kQuadLanes;
  const auto inLine = [&](const Registers &factor, unsigned line) {
    const LaneMask quad = model::lowBits(kQuadLanes) << line % kQuads * kQuadLanes;
    for (const unsigned number : factor[line / kQuads])
      if (const LaneMask tainted = lanes[simx::kFirstFloatReg + number] & quad; tainted != 0)
        return get(simx::kFirstFloatReg + number, model::lowestLane(tainted));
    return Taint();
  };
  for (unsigned row = 0; row < kHalves * kQuads; ++row)
    for (unsigned column = 0; column < kHalves * kQuads; ++column) {
      const Reg sum = simx::kFirstFloatReg + kC[row / kQuads][column / kQuadLanes];
      const unsigned lane = row % kQuads * kQuadLanes + column % kQuadLanes;
      for (Taint term : {get(sum, lane), inLine(kB, column), inLine(kA, row)})
        if (static_cast<uint32_t>(term.bits) != 0) {
          term.origin.isRaw = false;
          set(sum, lane, {kAllBits, term.origin});
        }
    }
}

} // namespace vx::check
