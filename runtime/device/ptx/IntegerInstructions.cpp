// The integer instructions of PTX that neither LLVM nor NVVM has an operation for.

#include "runtime/device/ptx/Ptx.h"

using namespace vx;
using namespace vx::device;

namespace {

template <class T> using Unsigned = __make_unsigned(T);
template <class T> constexpr uint32_t kBits = 8 * sizeof(T);
template <class T> constexpr bool kIsSigned = T(-1) < 0;

/// A shift by the whole width or more shifts everything out.
template <class T> VX_INLINE T shiftLeft(T a, uint32_t amount) {
  return amount < kBits<T> ? static_cast<Unsigned<T>>(a) << amount : 0;
}

template <class T> VX_INLINE T shiftRight(T a, uint32_t amount) {
  return amount < kBits<T> || kIsSigned<T> ? a >> min(amount, kBits<T> - 1) : 0;
}

template <class T> VX_INLINE T lowMask(uint32_t length) { return ~shiftLeft<T>(-1, length); }

/// The 32-bit forms look only at the low byte of a position or a length.
template <class T> VX_INLINE uint32_t fieldOperand(uint32_t operand) {
  return sizeof(T) == 4 ? operand & 0xFF : operand;
}

template <class T> VX_INLINE T extractField(T a, uint32_t position, uint32_t length) {
  length = min(fieldOperand<T>(length), kBits<T>);
  const uint32_t spare = kBits<T> - length;
  const T field = shiftRight(shiftLeft(shiftRight(a, fieldOperand<T>(position)), spare), spare);
  return length == 0 ? 0 : field;
}

template <class T> VX_INLINE T insertField(T field, T into, uint32_t position, uint32_t length) {
  position = fieldOperand<T>(position);
  const T mask = shiftLeft(lowMask<T>(fieldOperand<T>(length)), position);
  return (shiftLeft(field, position) & mask) | (into & ~mask);
}

/// The high half is bits 16 to 47 of the product.
template <class T> VX_INLINE T multiply24(T a, T b, Modifiers modifiers) {
  const int64_t product = int64_t{extractField(a, 0, 24)} * extractField(b, 0, 24);
  return modifiers & ptx::kHigh ? product >> 16 : product;
}

template <class T> VX_INLINE T multiplyAdd24(T a, T b, T c, Modifiers modifiers) {
  const int64_t sum = int64_t{multiply24(a, b, modifiers)} + c;
  return modifiers & ptx::kSaturate ? clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum;
}

/// Each bit of `selector` picks a bit of one of the others. This form folds well.
VX_INLINE uint32_t choose(uint32_t selector, uint32_t ifSet, uint32_t ifClear) {
  return ifClear ^ (selector & (ifSet ^ ifClear));
}

/// The function of two words whose truth table is the low four bits of `table`.
VX_INLINE uint32_t lookUp(uint32_t a, uint32_t b, uint32_t table) {
  const auto row = [table](int index) { return -(table >> index & 1); };
  return choose(a, choose(b, row(3), row(2)), choose(b, row(1), row(0)));
}

} // namespace

#define VX_ANY_SIZE(name, T)                                                                       \
  VX_PTX(T, shr_##name)(T a, uint32_t amount, Modifiers) { return shiftRight(a, amount); }         \
  VX_PTX(T, sad_##name)(T a, T b, Unsigned<T> sum, Modifiers) {                                    \
    return sum + max(a, b) - min(a, b);                                                            \
  }
#define VX_SIZE(bits)                                                                              \
  VX_ANY_SIZE(s##bits, int##bits##_t)                                                              \
  VX_ANY_SIZE(u##bits, uint##bits##_t)                                                             \
  VX_PTX(uint##bits##_t, shl_b##bits)(uint##bits##_t a, uint32_t amount, Modifiers) {              \
    return shiftLeft(a, amount);                                                                   \
  }                                                                                                \
  VX_PTX(uint##bits##_t, shr_b##bits)(uint##bits##_t a, uint32_t amount, Modifiers) {              \
    return shiftRight(a, amount);                                                                  \
  }

#define VX_EXTRACT(name, T)                                                                        \
  VX_PTX(T, bfe_##name)(T a, uint32_t position, uint32_t length, Modifiers) {                      \
    return extractField(a, position, length);                                                      \
  }
#define VX_INSERT(name, T)                                                                         \
  VX_PTX(T, bfi_##name)(T field, T into, uint32_t position, uint32_t length, Modifiers) {          \
    return insertField(field, into, position, length);                                             \
  }
#define VX_24_BITS(name, T)                                                                        \
  VX_PTX(T, mul24_##name)(T a, T b, Modifiers modifiers) { return multiply24(a, b, modifiers); }   \
  VX_PTX(T, mad24_##name)(T a, T b, T c, Modifiers modifiers) {                                    \
    return multiplyAdd24(a, b, c, modifiers);                                                      \
  }

VX_SIZE(16)
VX_SIZE(32)
VX_SIZE(64)
VX_EXTRACT(s32, int32_t)
VX_EXTRACT(u32, uint32_t)
VX_EXTRACT(s64, int64_t)
VX_EXTRACT(u64, uint64_t)
VX_INSERT(b32, uint32_t)
VX_INSERT(b64, uint64_t)
VX_24_BITS(s32, int32_t)
VX_24_BITS(u32, uint32_t)

VX_PTX(uint32_t, lop3)(uint32_t a, uint32_t b, uint32_t c, uint32_t table, Modifiers) {
  return choose(a, lookUp(b, c, table >> 4), lookUp(b, c, table));
}
