// What each operation means for one lane, in a form that can be read beside the specification.
// Operands and results are whole 64-bit registers.
//
// The reference model calls these functions as they are. The interpreter stamps the integer ones
// out over all lanes with a constant operation, which leaves the compiler one case to vectorise.
#pragma once

#include "isa/model/Lanes.h"
#include "isa/model/Operation.h"
#include "isa/model/SoftFloat.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#define VX_ALWAYS_INLINE [[gnu::always_inline]] inline

namespace vx::model {

constexpr FloatFormat formatOf(Type type) {
  if (type == Type::F16)
    return kHalf;
  return type == Type::F32 ? kSingle : kDouble;
}

/// The register that holds the low bits of `value` as a `type`: extended, or boxed in a NaN.
VX_ALWAYS_INLINE constexpr uint64_t extend(Type type, uint64_t value) {
  const unsigned spare = 64 - 8 * bytesOf(type);
  if (isFloat(type))
    return value | ~(~uint64_t{0} >> spare);
  if (isUnsigned(type))
    return value << spare >> spare;
  return static_cast<int64_t>(value << spare) >> spare;
}

/// The float in a register. One that is not properly boxed reads as the canonical NaN.
VX_ALWAYS_INLINE constexpr uint64_t unbox(Type type, uint64_t value) {
  return extend(type, value) == value ? value & lowBits(8 * bytesOf(type))
                                      : formatOf(type).canonicalNan();
}

/// `U` is uint32_t or uint64_t.
template <class U> VX_ALWAYS_INLINE constexpr U integerResult(Action action, U a, U b) {
  using S = std::make_signed_t<U>;
  constexpr unsigned kBits = std::numeric_limits<U>::digits;
  const auto signedA = static_cast<S>(a);
  const auto signedB = static_cast<S>(b);

  // clang-format off
  switch (action) {
  case Action::Add:      return a + b;
  case Action::Sub:      return a - b;
  case Action::Sll:      return a << (b % kBits);
  case Action::Srl:      return a >> (b % kBits);
  case Action::Sra:      return signedA >> (b % kBits);
  case Action::Slt:      return signedA < signedB;
  case Action::Sltu:     return a < b;
  case Action::Xor:      return a ^ b;
  case Action::Or:       return a | b;
  case Action::And:      return a & b;
  case Action::CzeroEqz: return b == 0 ? 0 : a;
  case Action::CzeroNez: return b != 0 ? 0 : a;
  case Action::Mul:      return a * b;
  case Action::Mulh:     return (static_cast<__int128>(signedA) * signedB) >> kBits;
  case Action::Mulhsu:   return (static_cast<__int128>(signedA) * b) >> kBits;
  case Action::Mulhu:    return (static_cast<unsigned __int128>(a) * b) >> kBits;
  case Action::Div:      return b == 0 ? ~U{0} : signedB == -1 ? -a : signedA / signedB;
  case Action::Divu:     return b == 0 ? ~U{0} : a / b;
  case Action::Rem:      return b == 0 ? a : signedB == -1 ? 0 : signedA % signedB;
  case Action::Remu:     return b == 0 ? a : a % b;
  default:               __builtin_unreachable();
  }
  // clang-format on
}

VX_ALWAYS_INLINE constexpr uint64_t integerResult(Operation operation, uint64_t a, uint64_t b) {
  if (operation.type == Type::I32)
    return extend(Type::I32, integerResult<uint32_t>(operation.action, a, b));
  return integerResult<uint64_t>(operation.action, a, b);
}

/// Whether the action on two sign-extended words gives the sign extension of the action on words.
constexpr bool keepsSignExtension(Action action) {
  return action == Action::And || action == Action::Or || action == Action::Xor ||
         action == Action::Slt || action == Action::Sltu || action == Action::CzeroEqz ||
         action == Action::CzeroNez;
}

/// The second operand of integer arithmetic whose instruction has no rs2.
constexpr uint64_t immediateOperand(const isa::Instruction &instruction, uint64_t pc) {
  return (instruction.opcode == isa::Opcode::Auipc ? pc : 0) + instruction.immediate;
}

template <class U> VX_ALWAYS_INLINE constexpr bool isBranchTaken(Action action, U a, U b) {
  using S = std::make_signed_t<U>;
  // clang-format off
  switch (action) {
  case Action::Beq:  return a == b;
  case Action::Bne:  return a != b;
  case Action::Blt:  return static_cast<S>(a) < static_cast<S>(b);
  case Action::Bge:  return static_cast<S>(a) >= static_cast<S>(b);
  case Action::Bltu: return a < b;
  case Action::Bgeu: return a >= b;
  default:           __builtin_unreachable();
  }
  // clang-format on
}

/// What an atomic leaves in memory that held `old`. `expected` is rd, which only amocas reads.
VX_ALWAYS_INLINE constexpr uint64_t atomicResult(Operation operation, uint64_t old,
                                                 uint64_t operand, uint64_t expected) {
  const uint64_t a = extend(operation.type, old);
  const uint64_t b = extend(operation.type, operand);
  // clang-format off
  switch (operation.action) {
  case Action::AmoSwap: return b;
  case Action::AmoAdd:  return a + b;
  case Action::AmoXor:  return a ^ b;
  case Action::AmoAnd:  return a & b;
  case Action::AmoOr:   return a | b;
  case Action::AmoMin:  return std::min<int64_t>(a, b);
  case Action::AmoMax:  return std::max<int64_t>(a, b);
  case Action::AmoMinu: return std::min(a, b);
  case Action::AmoMaxu: return std::max(a, b);
  case Action::AmoCas:  return a == extend(operation.type, expected) ? b : a;
  default:              __builtin_unreachable();
  }
  // clang-format on
}

/// `ayes` are the active lanes whose condition is true.
constexpr uint64_t voteResult(Action action, LaneMask ayes, LaneMask active) {
  // clang-format off
  switch (action) {
  case Action::VoteAll:    return ayes == active;
  case Action::VoteAny:    return ayes != 0;
  case Action::VoteUni:    return ayes == active || ayes == 0;
  case Action::VoteBallot: return ayes;
  default:                 __builtin_unreachable();
  }
  // clang-format on
}

/// The lane whose value `lane` receives.
VX_ALWAYS_INLINE constexpr unsigned shuffleSource(Action action, unsigned lane, uint32_t control,
                                                  LaneMask active) {
  const unsigned offset = control & 63;
  const unsigned clamp = (control >> 6) & 63;
  const unsigned segment = (control >> 12) & 63;
  const unsigned first = lane & segment;
  const unsigned last = first | (clamp & ~segment);

  unsigned source = first | (offset & ~segment);
  if (action == Action::ShflUp)
    source = lane - offset;
  else if (action == Action::ShflDown)
    source = lane + offset;
  else if (action == Action::ShflBfly)
    source = lane ^ offset;

  const bool inRange = action == Action::ShflUp ? source >= first : source <= last;
  return inRange && source < kLanes && contains(active, source) ? source : lane;
}

/// `rounding` is not Dynamic. The operation's flags are added to `flags`.
uint64_t floatResult(Operation operation, uint64_t a, uint64_t b, uint64_t c,
                     isa::RoundingMode rounding, uint8_t &flags);

} // namespace vx::model
