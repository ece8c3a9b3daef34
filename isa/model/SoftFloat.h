// IEEE 754 arithmetic in integers, with RISC-V's choices: every NaN that an operation makes is the
// canonical one, tininess is detected after rounding, and conversions to integers saturate.
#pragma once

#include "isa/instructions/Instruction.h"

#include <cstdint>

namespace vx::model {

/// A binary interchange format. Values of it are the low bits of a uint64_t.
struct FloatFormat {
  unsigned exponentBits;
  unsigned fractionBits;

  constexpr uint64_t signBit() const { return uint64_t{1} << (exponentBits + fractionBits); }
  constexpr uint64_t infinity() const { return signBit() - (uint64_t{1} << fractionBits); }
  constexpr uint64_t quietBit() const { return uint64_t{1} << (fractionBits - 1); }
  constexpr uint64_t canonicalNan() const { return infinity() | quietBit(); }
  constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
};

inline constexpr FloatFormat kHalf{5, 10};
inline constexpr FloatFormat kSingle{8, 23};
inline constexpr FloatFormat kDouble{11, 52};

/// The bits of the CSR fflags.
enum FloatFlag : uint8_t {
  kInexact = 1,
  kUnderflow = 2,
  kOverflow = 4,
  kDivideByZero = 8,
  kInvalid = 16,
};

/// Operates on one format in one rounding mode, and gathers the flags.
struct SoftFloat {
  FloatFormat format;
  isa::RoundingMode rounding;
  uint8_t flags = 0;

  uint64_t add(uint64_t a, uint64_t b);
  uint64_t multiply(uint64_t a, uint64_t b);
  uint64_t multiplyAdd(uint64_t a, uint64_t b, uint64_t c);
  uint64_t divide(uint64_t a, uint64_t b);
  uint64_t squareRoot(uint64_t a);

  uint64_t minimum(uint64_t a, uint64_t b);
  uint64_t maximum(uint64_t a, uint64_t b);
  bool equal(uint64_t a, uint64_t b);
  bool less(uint64_t a, uint64_t b);
  bool lessOrEqual(uint64_t a, uint64_t b);
  /// The one bit that fclass sets.
  uint64_t classify(uint64_t a) const;

  uint64_t fromFloat(FloatFormat source, uint64_t a);
  uint64_t fromInteger(__int128 value);
  __int128 toInteger(uint64_t a, __int128 lowest, __int128 highest);
};

} // namespace vx::model
