// The DPX functions: the fused minima and maxima of dynamic programming, on words and on pairs of
// halves. A sum wraps, and relu clamps a result at zero.
#pragma once

#include "device_math.h"

// Defines a function of __a, __b and __c for a word of type T, and for a pair of type Half.
#define __VX_DPX(name, relu, sign, T, Half, ...)                                                   \
  __VX_HOST_DEVICE T name##_##sign##32##relu(T __a, T __b, T __c) { return __VA_ARGS__; }          \
  __VX_HOST_DEVICE unsigned name##_##sign##16x2##relu(unsigned __x, unsigned __y, unsigned __z) {  \
    unsigned __word = 0;                                                                           \
    for (int __shift = 0; __shift < 32; __shift += 16) {                                           \
      const Half __a = __x >> __shift, __b = __y >> __shift, __c = __z >> __shift;                 \
      __word |= (unsigned(__VA_ARGS__) & 0xFFFF) << __shift;                                       \
    }                                                                                              \
    return __word;                                                                                 \
  }
#define __VX_DPX_FAMILY(name, ...)                                                                 \
  __VX_DPX(name, , s, int, short, __VA_ARGS__)                                                     \
  __VX_DPX(name, , u, unsigned, unsigned short, __VA_ARGS__)                                       \
  __VX_DPX(name, _relu, s, int, short, max(__VA_ARGS__, 0))

// These also tell whether the first operand was chosen.
#define __VX_DPX_CHOICE(choose, sign, T)                                                           \
  __VX_HOST_DEVICE T __vib##choose##_##sign##32(T __a, T __b, bool *__first) {                     \
    *__first = choose(__a, __b) == __a;                                                            \
    return choose(__a, __b);                                                                       \
  }                                                                                                \
  __VX_HOST_DEVICE unsigned __vib##choose##_##sign##16x2(unsigned __a, unsigned __b,               \
                                                         bool *__first_high, bool *__first_low) {  \
    const unsigned __word = __vi##choose##3_##sign##16x2(__a, __b, __b);                           \
    *__first_high = (__word ^ __a) >> 16 == 0;                                                     \
    *__first_low = (__word ^ __a) << 16 == 0;                                                      \
    return __word;                                                                                 \
  }

#define __VX_DPX_ALL(choose)                                                                       \
  __VX_DPX_FAMILY(__vi##choose##3, choose(choose(__a, __b), __c))                                  \
  __VX_DPX_FAMILY(__viadd##choose, choose(decltype(__c)(unsigned(__a) + unsigned(__b)), __c))      \
  __VX_DPX_CHOICE(choose, s, int)                                                                  \
  __VX_DPX_CHOICE(choose, u, unsigned)                                                             \
  __VX_HOST_DEVICE int __vi##choose##_s32_relu(int __a, int __b) {                                 \
    return __vi##choose##3_s32_relu(__a, __b, __b);                                                \
  }                                                                                                \
  __VX_HOST_DEVICE unsigned __vi##choose##_s16x2_relu(unsigned __a, unsigned __b) {                \
    return __vi##choose##3_s16x2_relu(__a, __b, __b);                                              \
  }

__VX_DPX_ALL(min)
__VX_DPX_ALL(max)

#undef __VX_DPX_ALL
#undef __VX_DPX_CHOICE
#undef __VX_DPX_FAMILY
#undef __VX_DPX
