// Conversions between float and the narrower floats, which are held as their bits. They have no
// branches, so a loop that calls them vectorises.

#include <stdbool.h>
#include <stdint.h>

#define VX_INLINE static inline __attribute__((always_inline, unused))

#define VX_REINTERPRET(name, From, To)                                                             \
  VX_INLINE To name(From value) {                                                                  \
    To result;                                                                                     \
    __builtin_memcpy(&result, &value, sizeof result);                                              \
    return result;                                                                                 \
  }

VX_REINTERPRET(vx_f32_bits, float, uint32_t)
VX_REINTERPRET(vx_f32_of, uint32_t, float)
VX_REINTERPRET(vx_f64_bits, double, uint64_t)
VX_REINTERPRET(vx_f64_of, uint64_t, double)

// For exponents from -126 to 127.
VX_INLINE float vx_power_of_two(int32_t exponent) {
  return vx_f32_of((uint32_t)(exponent + 127) << 23);
}

// A format with fewer exponent bits than float's.
typedef struct {
  int bits, fraction_bits, bias;
  uint32_t largest;  // The code of the largest finite number.
  uint32_t overflow; // The code that anything larger becomes.
} vx_format;

// As on a GPU, the 8-bit formats saturate.
#define VX_FP16 ((vx_format){16, 10, 15, 0x7bff, 0x7c00})
#define VX_FP8E5 ((vx_format){8, 2, 15, 0x7b, 0x7b})
#define VX_FP8E4NV ((vx_format){8, 3, 7, 0x7e, 0x7e})

VX_INLINE float vx_widen(uint32_t code, vx_format format) {
  uint32_t sign = code >> (format.bits - 1) << 31;
  uint32_t magnitude = code & ((1u << (format.bits - 1)) - 1);
  uint32_t aligned = magnitude << (23 - format.fraction_bits);
  // The product corrects the bias, and normalises a subnormal number.
  uint32_t finite = vx_f32_bits(vx_f32_of(aligned) * vx_power_of_two(127 - format.bias));
  return vx_f32_of(sign | (magnitude > format.largest ? aligned | 0x7f800000 : finite));
}

VX_INLINE uint32_t vx_narrow(float value, vx_format format, bool toward_zero) {
  int dropped = 23 - format.fraction_bits;
  uint32_t sign = vx_f32_bits(value) >> 31 << (format.bits - 1);
  uint32_t magnitude = vx_f32_bits(value) & 0x7fffffff;

  uint32_t increment = toward_zero ? 0 : (1u << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
  uint32_t normal = (magnitude - ((uint32_t)(127 - format.bias) << 23) + increment) >> dropped;
  uint32_t limit = toward_zero && magnitude < 0x7f800000 ? format.largest : format.overflow;
  normal = normal < limit ? normal : limit;

  // The last place of this number is worth the least subnormal, so adding it rounds to those.
  float anchor = vx_power_of_two(1 - format.bias + dropped);
  float sum = vx_f32_of(magnitude) + anchor;
  uint32_t subnormal = vx_f32_bits(sum) - vx_f32_bits(anchor);
  subnormal -= toward_zero & (sum - anchor > vx_f32_of(magnitude));

  uint32_t code = magnitude < vx_f32_bits(vx_power_of_two(1 - format.bias)) ? subnormal : normal;
  uint32_t not_a_number = (1u << (format.bits - 1)) - 1;
  return sign | (magnitude > 0x7f800000 ? not_a_number : code);
}

#ifdef __riscv_zvfhmin
VX_REINTERPRET(vx_half_bits, _Float16, uint16_t)
VX_REINTERPRET(vx_half_of, uint16_t, _Float16)
VX_INLINE float vx_from_fp16(uint16_t x) { return vx_half_of(x); }
VX_INLINE uint16_t vx_to_fp16(float x) { return vx_half_bits((_Float16)x); }
#else
VX_INLINE float vx_from_fp16(uint16_t x) { return vx_widen(x, VX_FP16); }
VX_INLINE uint16_t vx_to_fp16(float x) { return vx_narrow(x, VX_FP16, false); }
#endif
VX_INLINE uint16_t vx_to_fp16_toward_zero(float x) { return vx_narrow(x, VX_FP16, true); }

VX_INLINE float vx_from_fp8e5(uint8_t x) { return vx_widen(x, VX_FP8E5); }
VX_INLINE uint8_t vx_to_fp8e5(float x) { return vx_narrow(x, VX_FP8E5, false); }
VX_INLINE uint8_t vx_to_fp8e5_toward_zero(float x) { return vx_narrow(x, VX_FP8E5, true); }

VX_INLINE float vx_from_fp8e4nv(uint8_t x) { return vx_widen(x, VX_FP8E4NV); }
VX_INLINE uint8_t vx_to_fp8e4nv(float x) { return vx_narrow(x, VX_FP8E4NV, false); }
VX_INLINE uint8_t vx_to_fp8e4nv_toward_zero(float x) { return vx_narrow(x, VX_FP8E4NV, true); }

VX_INLINE float vx_from_bf16(uint16_t x) { return vx_f32_of((uint32_t)x << 16); }

VX_INLINE uint16_t vx_to_bf16(float x) {
  uint32_t bits = vx_f32_bits(x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

VX_INLINE uint16_t vx_to_bf16_toward_zero(float x) {
  return x != x ? 0x7fff : vx_f32_bits(x) >> 16;
}

VX_INLINE float vx_to_f32_toward_zero(double x) {
  float nearest = (float)x;
  return vx_f32_of(vx_f32_bits(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x)));
}

// Sets the last bit if any were lost, so that rounding the result again is like rounding once.
VX_INLINE float vx_to_f32_odd(double x) {
  float truncated = vx_to_f32_toward_zero(x);
  return vx_f32_of(vx_f32_bits(truncated) | (truncated != x));
}
