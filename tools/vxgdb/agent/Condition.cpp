// An agent expression is code for a stack machine; gdb's manual defines it. Here each entry of the
// stack has a value for every lane, or one for all. Where lanes part at a jump, those that take it
// go on with a copy of the machine.

#include "tools/vxgdb/agent/Condition.h"

#include "tools/vxgdb/agent/Residents.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace vx::debug {
namespace {

using model::SetBits;
using simx::Warp;

// clang-format off
enum class Code : uint8_t {
  Add = 0x02, Subtract, Multiply, DivideSigned, Divide, RemainderSigned, Remainder,
  ShiftLeft, ShiftRightSigned, ShiftRight,
  Not = 0x0E, And, Or, Xor, Complement, Equal, LessSigned, Less, SignExtend,
  Load8, Load16, Load32, Load64,
  JumpIf = 0x20, Jump, Constant8, Constant16, Constant32, Constant64, Register, End,
  Duplicate, Pop, ZeroExtend, Swap,
};
// clang-format on

constexpr unsigned kMaxDepth = 16;
constexpr unsigned kWordBits = 64;

struct CannotEvaluate {};

struct Value {
  bool isUniform; ///< Then only lane 0 counts.
  Lanes<uint64_t> lanes;

  uint64_t operator[](unsigned lane) const { return lanes[isUniform ? 0 : lane]; }

  void setUniform(uint64_t value) {
    isUniform = true;
    lanes[0] = value;
  }
  void spread() {
    if (std::exchange(isUniform, false))
      lanes.fill(uint64_t{lanes[0]});
  }
};

int64_t asSigned(uint64_t value) { return static_cast<int64_t>(value); }

class Machine {
public:
  Machine(std::string_view code, const Warp &warp) : code(code), warp(warp), mask(warp.mask) {}

  LaneMask run() {
    for (auto next = Code(operand(1)); next != Code::End; next = Code(operand(1)))
      execute(next);
    return parted | trueLanes(top());
  }

private:
  Machine(const Machine &parent, LaneMask lanes, size_t target)
      : code(parent.code), warp(parent.warp), mask(lanes), position(target), depth(parent.depth) {
    std::copy_n(parent.stack.begin(), depth, stack.begin());
  }

  void execute(Code instruction) {
    using enum Code;
    // clang-format off
    switch (instruction) {
    case Add:              return combine(std::plus());
    case Subtract:         return combine(std::minus());
    case Multiply:         return combine(std::multiplies());
    case DivideSigned:     return divide<int64_t>(std::divides());
    case Divide:           return divide<uint64_t>(std::divides());
    case RemainderSigned:  return divide<int64_t>(std::modulus());
    case Remainder:        return divide<uint64_t>(std::modulus());
    case ShiftLeft:        return combine([](auto a, auto b) { return a << b % kWordBits; });
    case ShiftRight:       return combine([](auto a, auto b) { return a >> b % kWordBits; });
    case ShiftRightSigned: return combine([](auto a, auto b) { return asSigned(a) >> b % kWordBits; });
    case And:              return combine(std::bit_and());
    case Or:               return combine(std::bit_or());
    case Xor:              return combine(std::bit_xor());
    case Equal:            return combine(std::equal_to());
    case Less:             return combine(std::less());
    case LessSigned:       return combine([](auto a, auto b) { return asSigned(a) < asSigned(b); });
    case Not:              return change(std::logical_not());
    case Complement:       return change(std::bit_not());
    case SignExtend:       return signExtend(operand(1));
    case ZeroExtend:       return change([kept = model::lowBits(operand(1))](auto a) { return a & kept; });
    case Load8:            return load(model::Type::U8);
    case Load16:           return load(model::Type::U16);
    case Load32:           return load(model::Type::U32);
    case Load64:           return load(model::Type::U64);
    case Constant8:        return push().setUniform(operand(1));
    case Constant16:       return push().setUniform(operand(2));
    case Constant32:       return push().setUniform(operand(4));
    case Constant64:       return push().setUniform(operand(8));
    case Register:         return pushRegister(operand(2));
    case JumpIf:           return jump(trueLanes(pop()));
    case Jump:             return jump(mask);
    case Duplicate:        return duplicate();
    case Pop:              return static_cast<void>(pop());
    case Swap:             return std::swap(top(), top(1));
    default:               throw CannotEvaluate();
    }
    // clang-format on
  }

  /// Big-endian.
  uint64_t operand(unsigned bytes) {
    if (position + bytes > code.size())
      throw CannotEvaluate();
    uint64_t value = 0;
    for (; bytes > 0; --bytes)
      value = value << 8 | static_cast<uint8_t>(code[position++]);
    return value;
  }

  Value &top(unsigned below = 0) {
    if (below >= depth)
      throw CannotEvaluate();
    return stack[depth - 1 - below];
  }
  Value &pop() {
    Value &value = top();
    --depth;
    return value;
  }
  Value &push() {
    if (depth == kMaxDepth)
      throw CannotEvaluate();
    return stack[depth++];
  }
  void duplicate() {
    const Value &original = top();
    push() = original;
  }

  LaneMask trueLanes(const Value &value) const {
    if (value.isUniform)
      return value[0] != 0 ? mask : 0;
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      lanes |= LaneMask{value.lanes[lane] != 0} << lane;
    return lanes & mask;
  }

  void change(auto function) {
    Value &value = top();
    if (value.isUniform)
      return value.setUniform(function(value[0]));
    for (uint64_t &lane : value.lanes)
      lane = function(lane);
  }

  void combine(auto function) {
    const Value &right = pop();
    if (right.isUniform)
      return change([&, b = right[0]](uint64_t a) { return function(a, b); });
    Value &left = top();
    left.spread();
    for (unsigned lane = 0; lane < kLanes; ++lane)
      left.lanes[lane] = function(left.lanes[lane], right.lanes[lane]);
  }

  template <class T> void divide(auto function) {
    if (trueLanes(top()) != mask)
      throw CannotEvaluate();
    combine([&](T a, T b) -> uint64_t {
      const bool overflows =
          std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == T(-1);
      return b == 0 || overflows ? function(a, T{1}) : function(a, b);
    });
  }

  void signExtend(unsigned bits) {
    const uint64_t sign = uint64_t{1} << (bits - 1) % kWordBits;
    change([sign, kept = model::lowBits(bits)](uint64_t a) { return ((a & kept) ^ sign) - sign; });
  }

  /// Only forward, so that every expression ends.
  void jump(LaneMask taking) {
    const size_t target = operand(2);
    if (target < position)
      throw CannotEvaluate();
    if (taking == mask) {
      position = target;
    } else if (taking != 0) {
      parted |= Machine(*this, taking, target).run();
      mask &= ~taking;
    }
  }

  void pushRegister(unsigned number) {
    if (number == kPcRegister)
      return push().setUniform(warp.next->pc);
    if (number >= kRegisters)
      throw CannotEvaluate();
    const simx::Reg reg = regOf(number);
    Value &value = push();
    value.isUniform = false;
    if ((warp.regs.missing & simx::setOf(reg)) == 0)
      value.lanes = warp.activeValues(reg);
    else
      for (unsigned lane = 0; lane < kLanes; ++lane)
        value.lanes[lane] = warp.peek(reg, lane);

    // gdb cuts the frame's address down to the size of the variable that it wants from the frame.
    const auto next = Code(position < code.size() ? code[position] : 0);
    if ((next == Code::SignExtend || next == Code::ZeroExtend) &&
        model::isStackAddress(value.lanes[model::lowestLane(mask)] - 1))
      operand(2);
  }

  void load(model::Type type) {
    Value &value = top();
    if (value.isUniform && value[0] - kBuiltInsAddress < sizeof(BuiltIns))
      return loadBuiltIn(value, type);
    value.spread();
    const simx::Window &own = warp.stackWindow;
    for (const unsigned lane : SetBits(mask)) {
      uint64_t &place = value.lanes[lane];
      // Most are local variables of a word.
      const uint64_t offset = place + lane * own.size - own.begin;
      if (type == model::Type::U32 && offset < own.size && offset % sizeof(uint32_t) == 0)
        place = model::Location(model::Location::Space::Stack,
                                own.host + model::stackRowOffset(offset, lane), sizeof(uint32_t))
                    .load();
      else
        place = warp.memory.locate(warp, lane, place, {model::Action::Load, type}).load();
    }
  }

  void loadBuiltIn(Value &value, model::Type type) const {
    const uint64_t offset = value[0] - kBuiltInsAddress;
    if (type != model::Type::U32 || offset % sizeof(uint32_t) != 0)
      throw CannotEvaluate();
    constexpr isa::Csr kFirstAxes[] = {isa::Csr::ThreadIdX, isa::Csr::BlockIdX, isa::Csr::BlockDimX,
                                       isa::Csr::GridDimX};
    const auto first = static_cast<unsigned>(kFirstAxes[offset / sizeof(Index3)]);
    const auto csr = static_cast<isa::Csr>(first + offset % sizeof(Index3) / sizeof(uint32_t));
    const simx::Patterned pattern = warp.patternedCsr(csr);
    value.setUniform(pattern.base);
    if (pattern.form == simx::kUniform)
      return;
    value.isUniform = false;
    if (!simx::hasPattern(pattern.form)) {
      for (unsigned lane = 0; lane < kLanes; ++lane)
        value.lanes[lane] = warp.readCsr(csr, lane);
      return;
    }
    value.lanes = warp.commons->patterns[pattern.form].offsets;
    for (uint64_t &lane : value.lanes)
      lane += pattern.base;
  }

  const std::string_view code;
  const Warp &warp;
  LaneMask mask;
  LaneMask parted = 0; ///< Those that took a jump alone, and came out true.
  size_t position = 0;
  unsigned depth = 0;
  std::array<Value, kMaxDepth> stack;
};

} // namespace

LaneMask lanesMeeting(std::string_view bytecode, const Warp &warp) {
  try {
    return Machine(bytecode, warp).run();
  } catch (const CannotEvaluate &) {
    return warp.mask;
  } catch (const model::WarpFault &) {
    return warp.mask;
  }
}

} // namespace vx::debug
