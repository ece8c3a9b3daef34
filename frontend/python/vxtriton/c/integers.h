// Integer arithmetic that C lacks, and the conversion of floats to integers. Needs floats.h.

VX_INLINE uint32_t vx_multiply_high_u32(uint32_t x, uint32_t y) { return (uint64_t)x * y >> 32; }

VX_INLINE uint64_t vx_multiply_high_u64(uint64_t x, uint64_t y) {
  return (unsigned __int128)x * y >> 64;
}

// As on a GPU, a conversion rounds toward zero and saturates, and NaN gives 0. It shifts the bits
// itself, because Debian 12's QEMU, 7.2, crashes on the instruction that a cast becomes, vfcvt.rtz.
#define VX_TRUNCATE(Float, bits, fraction_bits, bias)                                              \
  VX_INLINE uint##bits##_t vx_to_u##bits(Float x) {                                                \
    const uint##bits##_t code = vx_f##bits##_bits(x), top = (uint##bits##_t)1 << (bits - 1);       \
    uint##bits##_t shift = bias + bits - 1 - (code >> fraction_bits);                              \
    uint##bits##_t whole = (code << (bits - 1 - fraction_bits) | top) >> shift % bits;             \
    return x >= 1 ? (shift < bits ? whole : UINT##bits##_MAX) : 0;                                 \
  }                                                                                                \
  VX_INLINE int##bits##_t vx_to_i##bits(Float x) {                                                 \
    uint##bits##_t size = vx_to_u##bits(__builtin_elementwise_abs(x));                             \
    uint##bits##_t limit = (uint##bits##_t)INT##bits##_MAX + (x < 0);                              \
    size = size < limit ? size : limit;                                                            \
    return x < 0 ? -size : size;                                                                   \
  }

VX_TRUNCATE(float, 32, 23, 127)
VX_TRUNCATE(double, 64, 52, 1023)

VX_INLINE int32_t vx_saturate(int64_t x) {
  return x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : x;
}

VX_INLINE uint32_t vx_saturate_unsigned(uint64_t x) { return x > UINT32_MAX ? UINT32_MAX : x; }
