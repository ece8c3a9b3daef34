// Floating-point operations in a chosen rounding mode, and PTX's ftz and sat modifiers.
//
// Rounding to nearest is left to the compiler, which can then fold it. The other modes are
// instructions with a static rounding mode.
#pragma once

#include "isa/instructions/Encoding.h"
#include "runtime/device/Library.h"

namespace vx::device {

/// The values are those of an instruction's rm field.
enum class Rounding { Nearest, TowardZero, Down, Up };

/// Calls DEFINE(mode, NVVM's name for it, CUDA's name for it) for each mode.
#define VX_FOR_ROUNDINGS(DEFINE)                                                                   \
  DEFINE(Rounding::Nearest, rn, rn)                                                                \
  DEFINE(Rounding::TowardZero, rz, rz)                                                             \
  DEFINE(Rounding::Down, rm, rd)                                                                   \
  DEFINE(Rounding::Up, rp, ru)

template <class T> inline constexpr T kInfinity = __builtin_inf();
template <class T> inline constexpr T kNan = __builtin_nan("");

template <class T> VX_INLINE bool isNan(T x) { return __builtin_isnan(x); }
template <class T> VX_INLINE T abs(T x) { return __builtin_elementwise_abs(x); }
template <class T> VX_INLINE T copySign(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
template <class T> VX_INLINE T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
template <class T> VX_INLINE T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
/// These two pass over a NaN, and put -0 below +0.
template <class T> VX_INLINE T minNumber(T a, T b) {
  return __builtin_elementwise_minimumnum(a, b);
}
template <class T> VX_INLINE T maxNumber(T a, T b) {
  return __builtin_elementwise_maximumnum(a, b);
}

/// Flushes a subnormal number to a zero of the same sign.
VX_INLINE float flush(float x) {
  const auto bits = bitCast<uint32_t>(x);
  return bitCast<float>((bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits);
}

/// Clamps to [+0, 1], where NaN gives 0.
template <class T> VX_INLINE T saturate(T x) { return minNumber(maxNumber(x, T{0}), T{1}); }

// The assembler takes a rounding mode only as a word, but `.insn` takes it as an operand. So these
// build each instruction from its fields.
namespace encoding {

using isa::RFields;
using namespace isa::words;

template <class T> consteval RFields ofType(RFields forFloat, RFields forDouble) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
  return sizeof(T) == 4 ? forFloat : forDouble;
}

/// By the size of the float, and then by kIntegerKind.
inline constexpr RFields kFromInteger[2][4] = {{kFcvtSW, kFcvtSWu, kFcvtSL, kFcvtSLu},
                                               {kFcvtDW, kFcvtDWu, kFcvtDL, kFcvtDLu}};
inline constexpr RFields kToInteger[2][4] = {{kFcvtWS, kFcvtWuS, kFcvtLS, kFcvtLuS},
                                             {kFcvtWD, kFcvtWuD, kFcvtLD, kFcvtLuD}};
template <class T>
inline constexpr int kIntegerKind = (sizeof(T) == 8 ? 2 : 0) | (T(-1) > 0 ? 1 : 0);

template <class Real, class Integer> consteval RFields conversion(const RFields (&table)[2][4]) {
  return ofType<Real>(table[0][kIntegerKind<Integer>], table[1][kIntegerKind<Integer>]);
}

template <RFields kForFloat, RFields kForDouble, Rounding kMode, class T>
VX_INLINE T binary(T a, T b) {
  constexpr RFields kWord = ofType<T>(kForFloat, kForDouble);
  T result;
  asm(".insn r %3, %4, %5, %0, %1, %2"
      : "=f"(result)
      : "f"(a), "f"(b), "i"(kWord.opcode()), "i"(kMode), "i"(kWord.funct7()));
  return result;
}

template <RFields kWord, Rounding kMode, class To, class From> VX_INLINE To unary(From x) {
  To result;
  asm(".insn r %2, %3, %4, %0, %1, x%5"
      : "=f"(result)
      : "f"(x), "i"(kWord.opcode()), "i"(kMode), "i"(kWord.funct7()), "i"(kWord.rs2()));
  return result;
}

} // namespace encoding

template <Rounding kMode, class T> VX_INLINE T add(T a, T b) {
  using namespace encoding;
  return kMode == Rounding::Nearest ? a + b : binary<kFaddS, kFaddD, kMode>(a, b);
}

template <Rounding kMode, class T> VX_INLINE T multiply(T a, T b) {
  using namespace encoding;
  return kMode == Rounding::Nearest ? a * b : binary<kFmulS, kFmulD, kMode>(a, b);
}

template <Rounding kMode, class T> VX_INLINE T divide(T a, T b) {
  using namespace encoding;
  return kMode == Rounding::Nearest ? a / b : binary<kFdivS, kFdivD, kMode>(a, b);
}

template <Rounding kMode, class T> VX_INLINE T squareRoot(T x) {
  using namespace encoding;
  return kMode == Rounding::Nearest ? sqrt(x) : unary<ofType<T>(kFsqrtS, kFsqrtD), kMode, T>(x);
}

template <Rounding kMode, class T> VX_INLINE T multiplyAdd(T a, T b, T c) {
  using namespace encoding;
  if (kMode == Rounding::Nearest)
    return fma(a, b, c);
  // With rs3 zero, funct7 is the two bits that the R4 format wants.
  constexpr RFields kWord = ofType<T>(kFmaddS, kFmaddD);
  T result;
  asm(".insn r4 %4, %5, %6, %0, %1, %2, %3"
      : "=f"(result)
      : "f"(a), "f"(b), "f"(c), "i"(kWord.opcode()), "i"(kMode), "i"(kWord.funct7()));
  return result;
}

template <class To, Rounding kMode, class From> VX_INLINE To narrow(From x) {
  using namespace encoding;
  static_assert(sizeof(To) < sizeof(From));
  if (kMode == Rounding::Nearest)
    return static_cast<To>(x);
  constexpr RFields kWord = sizeof(To) == 2 ? ofType<From>(kFcvtHS, kFcvtHD) : kFcvtSD;
  return unary<kWord, kMode, To>(x);
}

template <class To, Rounding kMode, class Integer> VX_INLINE To fromInteger(Integer value) {
  using namespace encoding;
  if (kMode == Rounding::Nearest)
    return static_cast<To>(value);
  constexpr RFields kWord = conversion<To, Integer>(kFromInteger);
  To result;
  asm(".insn r %2, %3, %4, %0, %1, x%5"
      : "=f"(result)
      : "r"(static_cast<int64_t>(value)), "i"(kWord.opcode()), "i"(kMode), "i"(kWord.funct7()),
        "i"(kWord.rs2()));
  return result;
}

/// RISC-V's conversion: it saturates, and NaN gives the largest integer.
template <class Integer, Rounding kMode, class From> VX_INLINE Integer toInteger(From x) {
  using namespace encoding;
  constexpr RFields kWord = conversion<From, Integer>(kToInteger);
  int64_t result;
  asm(".insn r %2, %3, %4, %0, %1, x%5"
      : "=r"(result)
      : "f"(x), "i"(kWord.opcode()), "i"(kMode), "i"(kWord.funct7()), "i"(kWord.rs2()));
  return static_cast<Integer>(result);
}

/// Rounds to a whole number, without the branch that the code generator would use.
template <Rounding kMode, class T> VX_INLINE T roundToWhole(T x) {
  // From here on, all numbers of type T are whole.
  constexpr T kLimit = sizeof(T) == 4 ? 0x1p23 : 0x1p52;
  T whole;
  if constexpr (kMode == Rounding::Nearest)
    whole = abs(x) + kLimit - kLimit;
  else if constexpr (sizeof(T) == 4)
    whole = toInteger<int32_t, kMode>(x);
  else
    whole = toInteger<int64_t, kMode>(x);
  return abs(x) < kLimit ? copySign(whole, x) : x;
}

} // namespace vx::device
