// Part of float16.inc: the maths functions, shuffles and atomics, which are for the device only.

#define __VX_MATH(name, function)                                                                  \
  __VX_DEVICE __VX_SCALAR h##name(__VX_SCALAR __a) {                                               \
    return __VX_FROM_FLOAT(function(__VX_TO_FLOAT(__a)));                                          \
  }                                                                                                \
  __VX_DEVICE __VX_PAIR h2##name(__VX_PAIR __a) {                                                  \
    return __VX_PAIR(h##name(__a.x), h##name(__a.y));                                              \
  }

__VX_MATH(ceil, ceilf)
__VX_MATH(cos, cosf)
__VX_MATH(exp, expf)
__VX_MATH(exp10, exp10f)
__VX_MATH(exp2, exp2f)
__VX_MATH(floor, floorf)
__VX_MATH(log, logf)
__VX_MATH(log10, log10f)
__VX_MATH(log2, log2f)
__VX_MATH(rcp, __frcp_rn)
__VX_MATH(rint, rintf)
__VX_MATH(rsqrt, __frsqrt_rn)
__VX_MATH(sin, sinf)
__VX_MATH(sqrt, sqrtf)
__VX_MATH(tanh, tanhf)
__VX_MATH(tanh_approx, tanhf)
__VX_MATH(trunc, truncf)

#undef __VX_MATH

#define __VX_SHUFFLE_AS(T, Bits, name, Lane)                                                       \
  __VX_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = warpSize) {     \
    return __builtin_bit_cast(                                                                     \
        T, Bits(name##_sync(__mask, __builtin_bit_cast(Bits, __value), __lane, __width)));         \
  }                                                                                                \
  __VX_DEVICE T name(T __value, Lane __lane, int __width = warpSize) {                             \
    return __builtin_bit_cast(T, Bits(name(__builtin_bit_cast(Bits, __value), __lane, __width)));  \
  }
#define __VX_SHUFFLE(name, Lane)                                                                   \
  __VX_SHUFFLE_AS(__VX_SCALAR, short, name, Lane) __VX_SHUFFLE_AS(__VX_PAIR, int, name, Lane)

__VX_SHUFFLE(__shfl, int)
__VX_SHUFFLE(__shfl_up, unsigned)
__VX_SHUFFLE(__shfl_down, unsigned)
__VX_SHUFFLE(__shfl_xor, int)

#undef __VX_SHUFFLE
#undef __VX_SHUFFLE_AS

// A template gives way to the atomicAdd that a program defines for older GPUs.
#define __VX_ATOMIC_ADD(T, Bits, add)                                                              \
  template <int = 0> __VX_DEVICE T atomicAdd(T *__address, T __value) {                            \
    Bits *__word = (Bits *)__address;                                                              \
    Bits __expected;                                                                               \
    Bits __seen = __atomic_load_n(__word, __ATOMIC_RELAXED);                                       \
    do {                                                                                           \
      __expected = __seen;                                                                         \
      const T __sum = add(__builtin_bit_cast(T, __expected), __value);                             \
      __seen = atomicCAS(__word, __expected, __builtin_bit_cast(Bits, __sum));                     \
    } while (__seen != __expected);                                                                \
    return __builtin_bit_cast(T, __seen);                                                          \
  }

__VX_ATOMIC_ADD(__VX_SCALAR, unsigned short, __hadd)
__VX_ATOMIC_ADD(__VX_PAIR, unsigned, __hadd2)

#undef __VX_ATOMIC_ADD
