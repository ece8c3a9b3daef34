// The integer intrinsics, under NVVM's names and libdevice's.

#include "runtime/device/Library.h"

using namespace vx::device;

namespace {

constexpr uint32_t kNotFound = ~0U;

template <class Wide, class T> VX_INLINE T multiplyHigh(T a, T b) {
  return Wide{a} * Wide{b} >> 8 * sizeof(T);
}

template <class Unsigned, class T> VX_INLINE Unsigned distance(T a, T b) {
  return static_cast<Unsigned>(max(a, b)) - static_cast<Unsigned>(min(a, b));
}

/// The `bits` lowest bits of a word, extended as T is. `bits` is from 1 to 32.
template <class T> VX_INLINE T lowBits(uint32_t word, uint32_t bits) {
  return static_cast<T>(word << (32 - bits)) >> (32 - bits);
}

template <class T> VX_INLINE T extend(uint32_t word, uint32_t bits) {
  return bits == 0 ? 0 : lowBits<T>(word, min(bits, 32U));
}

VX_INLINE uint32_t bitMask(uint32_t first, uint32_t bits) {
  return ((uint64_t{1} << min(bits, 32U)) - 1) << min(first, 32U);
}

/// Each nibble of `selectors` names a byte of b:a, and with its top bit asks for that byte's sign.
VX_INLINE uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors) {
  const uint64_t bytes = uint64_t{b} << 32 | a;
  uint32_t result = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint32_t selector = selectors >> 4 * i;
    const auto byte = static_cast<int8_t>(bytes >> (selector & 7) * 8);
    result |= uint32_t{static_cast<uint8_t>(selector & 8 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

/// `modes` holds the four sets of selectors among which the low bits of `c` choose.
VX_INLINE uint32_t permuteInMode(uint32_t a, uint32_t b, uint32_t c, uint64_t modes) {
  return permute(a, b, modes >> (c & 3) * 16 & 0x7777);
}

/// Multiplies the elements of `a` by as many elements of `b`, and adds them to `sum`.
template <class A, class B> VX_INLINE uint32_t dotProduct(uint32_t a, uint32_t b, uint32_t sum) {
#pragma unroll
  for (size_t i = 0; i < 4 / sizeof(A); ++i)
    sum += static_cast<A>(a >> 8 * sizeof(A) * i) * static_cast<B>(b >> 8 * i);
  return sum;
}

/// The position of the highest bit that differs from the sign, or how far it is from the top.
template <class Unsigned, class T> VX_INLINE uint32_t findLeadingBit(T value, bool asShift) {
  const Unsigned bits = value < 0 ? ~value : value;
  if (bits == 0)
    return kNotFound;
  const uint32_t zeros = __builtin_clzg(bits);
  return asShift ? zeros : 8 * sizeof(T) - 1 - zeros;
}

/// The position of the set bit with `rank` others below it: a binary search, without a branch, of
/// the partial sums of a population count.
VX_INLINE uint32_t findSetBit(uint32_t mask, uint32_t rank) {
  constexpr int kLevels = 5;
  constexpr uint32_t kEvenFields[kLevels] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF,
                                             0xFFFF};
  uint32_t counts[kLevels + 1] = {mask};
#pragma unroll
  for (int level = 0; level < kLevels; ++level)
    counts[level + 1] =
        (counts[level] & kEvenFields[level]) + (counts[level] >> (1 << level) & kEvenFields[level]);

  uint32_t position = 0;
  uint32_t remaining = rank;
#pragma unroll
  for (int level = kLevels - 1; level >= 0; --level) {
    const uint32_t width = 1 << level;
    const uint32_t inLowerHalf = counts[level] >> position & ((1 << width) - 1);
    position += remaining >= inLowerHalf ? width : 0;
    remaining -= remaining >= inLowerHalf ? inLowerHalf : 0;
  }
  return rank < counts[kLevels] ? position : kNotFound;
}

} // namespace

#define VX_BY_TYPE(name, T, Unsigned, Wide)                                                        \
  T VX_NVVM(mulhi_##name)(T a, T b) { return multiplyHigh<Wide>(a, b); }                           \
  Unsigned VX_NVVM(sad_##name)(T a, T b, Unsigned sum) { return distance<Unsigned>(a, b) + sum; }

#define VX_DOT_PRODUCTS(signs, A8, A16, B)                                                         \
  uint32_t VX_NVVM(idp4a_##signs)(uint32_t a, uint32_t b, uint32_t sum) {                          \
    return dotProduct<A8, B>(a, b, sum);                                                           \
  }                                                                                                \
  uint32_t VX_NVVM(idp2a_##signs)(uint32_t a, uint32_t b, bool high, uint32_t sum) {               \
    return dotProduct<A16, B>(a, high ? b >> 16 : b, sum);                                         \
  }

extern "C" {

VX_BY_TYPE(s, int16_t, uint16_t, int32_t)
VX_BY_TYPE(us, uint16_t, uint16_t, uint32_t)
VX_BY_TYPE(i, int32_t, uint32_t, int64_t)
VX_BY_TYPE(ui, uint32_t, uint32_t, uint64_t)
VX_BY_TYPE(ll, int64_t, uint64_t, __int128)
VX_BY_TYPE(ull, uint64_t, uint64_t, unsigned __int128)

VX_DOT_PRODUCTS(s_s, int8_t, int16_t, int8_t)
VX_DOT_PRODUCTS(s_u, int8_t, int16_t, uint8_t)
VX_DOT_PRODUCTS(u_s, uint8_t, uint16_t, int8_t)
VX_DOT_PRODUCTS(u_u, uint8_t, uint16_t, uint8_t)

uint32_t VX_NVVM(mul24_i)(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(lowBits<int32_t>(a, 24)) * lowBits<int32_t>(b, 24);
}
uint32_t VX_NVVM(mul24_ui)(uint32_t a, uint32_t b) {
  return lowBits<uint32_t>(a, 24) * lowBits<uint32_t>(b, 24);
}

uint32_t VX_NVVM(prmt)(uint32_t a, uint32_t b, uint32_t c) { return permute(a, b, c); }
uint32_t VX_NVVM(prmt_f4e)(uint32_t a, uint32_t b, uint32_t c) {
  return permuteInMode(a, b, c, 0x6543'5432'4321'3210);
}
uint32_t VX_NVVM(prmt_b4e)(uint32_t a, uint32_t b, uint32_t c) {
  return permuteInMode(a, b, c, 0x0123'7012'6701'5670);
}
uint32_t VX_NVVM(prmt_rc8)(uint32_t a, uint32_t c) {
  return permuteInMode(a, 0, c, 0x3333'2222'1111'0000);
}
uint32_t VX_NVVM(prmt_ecl)(uint32_t a, uint32_t c) {
  return permuteInMode(a, 0, c, 0x3333'3222'3211'3210);
}
uint32_t VX_NVVM(prmt_ecr)(uint32_t a, uint32_t c) {
  return permuteInMode(a, 0, c, 0x3210'2210'1110'0000);
}
uint32_t VX_NVVM(prmt_rc16)(uint32_t a, uint32_t c) {
  return permuteInMode(a, 0, c, 0x3232'1010'3232'1010);
}

uint32_t VX_NVVM(bmsk_clamp)(uint32_t first, uint32_t bits) { return bitMask(first, bits); }
uint32_t VX_NVVM(bmsk_wrap)(uint32_t first, uint32_t bits) {
  return bitMask(first % 32, bits % 32);
}
int32_t VX_NVVM(sext_clamp)(uint32_t a, uint32_t bits) { return extend<int32_t>(a, bits); }
int32_t VX_NVVM(sext_wrap)(uint32_t a, uint32_t bits) { return extend<int32_t>(a, bits % 32); }
uint32_t VX_NVVM(zext_clamp)(uint32_t a, uint32_t bits) { return extend<uint32_t>(a, bits); }
uint32_t VX_NVVM(zext_wrap)(uint32_t a, uint32_t bits) { return extend<uint32_t>(a, bits % 32); }

uint32_t VX_NVVM(fshl_clamp_i32)(uint32_t high, uint32_t low, uint32_t shift) {
  return (uint64_t{high} << 32 | low) << min(shift, 32U) >> 32;
}
uint32_t VX_NVVM(fshr_clamp_i32)(uint32_t high, uint32_t low, uint32_t shift) {
  return (uint64_t{high} << 32 | low) >> min(shift, 32U);
}

uint32_t VX_NVVM(flo_s_i32)(int32_t a, bool asShift) {
  return findLeadingBit<uint32_t>(a, asShift);
}
uint32_t VX_NVVM(flo_u_i32)(uint32_t a, bool asShift) {
  return findLeadingBit<uint32_t>(a, asShift);
}
uint32_t VX_NVVM(flo_s_i64)(int64_t a, bool asShift) {
  return findLeadingBit<uint64_t>(a, asShift);
}
uint32_t VX_NVVM(flo_u_i64)(uint64_t a, bool asShift) {
  return findLeadingBit<uint64_t>(a, asShift);
}

/// The position of the `offset`th set bit, counting up or down from `base` inclusive.
uint32_t VX_NVVM(fns)(uint32_t mask, uint32_t base, int32_t offset) {
  const uint32_t below = __builtin_popcountg(mask & bitMask(0, base));
  const uint32_t atBase = (mask & bitMask(base, 1)) != 0;
  if (offset == 0)
    return atBase != 0 ? base : kNotFound;
  return findSetBit(mask, below + offset + (offset > 0 ? -1 : atBase));
}

uint32_t __nv_abs(int32_t a) { return distance<uint32_t>(a, 0); }
uint64_t __nv_llabs(int64_t a) { return distance<uint64_t>(a, int64_t{0}); }
int32_t __nv_min(int32_t a, int32_t b) { return min(a, b); }
int32_t __nv_max(int32_t a, int32_t b) { return max(a, b); }
uint32_t __nv_umin(uint32_t a, uint32_t b) { return min(a, b); }
uint32_t __nv_umax(uint32_t a, uint32_t b) { return max(a, b); }
int64_t __nv_llmin(int64_t a, int64_t b) { return min(a, b); }
int64_t __nv_llmax(int64_t a, int64_t b) { return max(a, b); }
uint64_t __nv_ullmin(uint64_t a, uint64_t b) { return min(a, b); }
uint64_t __nv_ullmax(uint64_t a, uint64_t b) { return max(a, b); }

uint32_t __nv_brev(uint32_t a) { return __builtin_bitreverse32(a); }
uint64_t __nv_brevll(uint64_t a) { return __builtin_bitreverse64(a); }
int __nv_clz(uint32_t a) { return __builtin_clzg(a, 32); }
int __nv_clzll(uint64_t a) { return __builtin_clzg(a, 64); }
int __nv_ffs(uint32_t a) { return __builtin_ctzg(a, -1) + 1; }
int __nv_ffsll(uint64_t a) { return __builtin_ctzg(a, -1) + 1; }
int __nv_popc(uint32_t a) { return __builtin_popcountg(a); }
int __nv_popcll(uint64_t a) { return __builtin_popcountg(a); }
uint32_t __nv_byte_perm(uint32_t a, uint32_t b, uint32_t selectors) {
  return permute(a, b, selectors & 0x7777);
}

int32_t __nv_hadd(int32_t a, int32_t b) { return (int64_t{a} + b) >> 1; }
int32_t __nv_rhadd(int32_t a, int32_t b) { return (int64_t{a} + b + 1) >> 1; }
uint32_t __nv_uhadd(uint32_t a, uint32_t b) { return (uint64_t{a} + b) >> 1; }
uint32_t __nv_urhadd(uint32_t a, uint32_t b) { return (uint64_t{a} + b + 1) >> 1; }

uint32_t __nv_mul24(uint32_t a, uint32_t b) { return VX_NVVM(mul24_i)(a, b); }
uint32_t __nv_umul24(uint32_t a, uint32_t b) { return VX_NVVM(mul24_ui)(a, b); }
int32_t __nv_mulhi(int32_t a, int32_t b) { return VX_NVVM(mulhi_i)(a, b); }
uint32_t __nv_umulhi(uint32_t a, uint32_t b) { return VX_NVVM(mulhi_ui)(a, b); }
int64_t __nv_mul64hi(int64_t a, int64_t b) { return VX_NVVM(mulhi_ll)(a, b); }
uint64_t __nv_umul64hi(uint64_t a, uint64_t b) { return VX_NVVM(mulhi_ull)(a, b); }
uint32_t __nv_sad(int32_t a, int32_t b, uint32_t sum) { return VX_NVVM(sad_i)(a, b, sum); }
uint32_t __nv_usad(uint32_t a, uint32_t b, uint32_t sum) { return VX_NVVM(sad_ui)(a, b, sum); }
}
