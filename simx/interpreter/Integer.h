// Integer arithmetic: on the bases alone where the result has a pattern, else on 32-bit lanes where
// they are enough, else on 64-bit lanes.
#pragma once

#include "simx/interpreter/Operands.h"

namespace vx::simx::VX_HOST {

/// Each execution pays off one unit of an instruction's debt. So one whose patterns keep changing
/// soon settles for vectors, and neither wastes time nor fills the table.
inline constexpr int32_t kDerivationCost = 32;
inline constexpr int32_t kNewPatternCost = 256;
inline constexpr int32_t kMaxDerivationDebt = 4096;

[[gnu::noinline]] inline bool rederive(Warp &warp, Op &op) {
  PatternTable &patterns = warp.commons->patterns;
  const size_t before = patterns.size();
  const std::optional<Derivation> derivation =
      derive(patterns, op.operation, warp.regs.patterned(op.a), warp.regs.patterned(op.b));
  op.derivationDebt += patterns.size() > before ? kNewPatternCost : kDerivationCost;
  if (derivation)
    op.derivation = *derivation;
  return derivation.has_value();
}

template <Operation kOperation> VX_ALWAYS_INLINE bool computeOnBases(Warp &warp, Op &op) {
  Registers &regs = warp.regs;
  const Patterned a = regs.patterned(op.a);
  const Patterned b = regs.patterned(op.b);
  if (!hasPattern(a.form) || !hasPattern(b.form))
    return false;
  const uint64_t base = integerResult(kOperation, a.base, b.base);

  constexpr bool kIsSum = kOperation.action == Action::Add && kOperation.type == Type::I64;
  if (kIsSum ? a.form == kUniform || b.form == kUniform : (a.form | b.form) == kUniform) {
    regs.set(op.d, {static_cast<Form>(a.form | b.form), base});
    return true;
  }
  op.derivationDebt = std::max(op.derivationDebt - 1, 0);
  if (!op.derivation.appliesTo(a, b, base) &&
      (op.derivationDebt > kMaxDerivationDebt || !rederive(warp, op)))
    return false;
  regs.set(op.d, {op.derivation.result, base});
  return true;
}

/// Hosts divide vectors of doubles but not of integers, and doubles are exact enough for words.
template <Action kAction> VX_ALWAYS_INLINE uint32_t wordResult(uint32_t a, uint32_t b) {
  if constexpr (kAction < Action::Div) {
    return integerResult(kAction, a, b);
  } else {
    constexpr bool kIsSigned = kAction == Action::Div || kAction == Action::Rem;
    using Word = std::conditional_t<kIsSigned, int32_t, uint32_t>;
    const bool negates = kIsSigned && b == UINT32_MAX;
    const auto divisor = static_cast<Word>(b == 0 || negates ? 1 : b);
    const uint32_t ratio = static_cast<Word>(static_cast<double>(static_cast<Word>(a)) / divisor);
    const uint32_t quotient = b == 0 ? UINT32_MAX : (negates ? -a : ratio);
    return kAction == Action::Div || kAction == Action::Divu ? quotient : a - quotient * b;
  }
}

template <Operation kOperation> VX_ALWAYS_INLINE bool wordsSuffice(const Warp &warp, const Op &op) {
  if (kOperation.type == Type::I32)
    return true;
  const Registers &regs = warp.regs;
  if (kOperation.action == Action::And && regs.form[op.b] == kUniform &&
      regs.base[op.b] <= INT32_MAX)
    return true;
  return keepsSignExtension(kOperation.action) && fitsNarrow(warp, op.a) && fitsNarrow(warp, op.b);
}

template <Operation kOperation> [[gnu::noinline]] Op *computeOnLanes(Warp &warp, Op &op) {
  if (wordsSuffice<kOperation>(warp, op)) {
    const Lanes<uint32_t> &a = read<uint32_t>(warp, op.a);
    const Lanes<uint32_t> &b = read<uint32_t>(warp, op.b);
    write(warp, op.d, mapLanes<uint32_t>([&](unsigned lane) {
            return wordResult<kOperation.action>(a[lane], b[lane]);
          }));
    return op.next;
  }
  constexpr bool kCompares = kOperation.action == Action::Slt || kOperation.action == Action::Sltu;
  const Lanes<uint64_t> &a = read<uint64_t>(warp, op.a);
  const Lanes<uint64_t> &b = read<uint64_t>(warp, op.b);
  write(warp, op.d, mapLanes<std::conditional_t<kCompares, uint32_t, uint64_t>>([&](unsigned lane) {
          return integerResult(kOperation, a[lane], b[lane]);
        }));
  return op.next;
}

template <Operation kOperation> Op *integerArithmetic(Warp &warp, Op &op) {
  warp.regs.base[kImmediateReg] = op.immediate;
  return computeOnBases<kOperation>(warp, op) ? op.next : computeOnLanes<kOperation>(warp, op);
}

} // namespace vx::simx::VX_HOST
