// Part of float16.inc: the types, and conversions to and from them.

#define __VX_RAW __VX_JOIN(, __VX_SCALAR, _raw)
#define __VX_PAIR_RAW __VX_JOIN(, __VX_PAIR, _raw)

struct __align__(2) __VX_SCALAR {
  unsigned short __x;

  __VX_SCALAR() = default;
  __host__ __device__ constexpr __VX_SCALAR(const __VX_RAW &__raw) : __x(__raw.x) {}
  __host__ __device__ inline explicit __VX_SCALAR(__VX_OTHER_SCALAR __value);

  __host__ __device__ __VX_SCALAR &operator=(const __VX_RAW &__raw) {
    __x = __raw.x;
    return *this;
  }
  __host__ __device__ void operator=(const __VX_RAW &__raw) volatile { __x = __raw.x; }
  __host__ __device__ void operator=(const volatile __VX_RAW &__raw) volatile { __x = __raw.x; }
  __host__ __device__ operator __VX_RAW() const { return {__x}; }
  __host__ __device__ operator __VX_RAW() const volatile { return {__x}; }

#ifdef __VX_WITH_CONVERSIONS
#define __VX_FROM(T, bits)                                                                         \
  __host__ __device__ __VX_SCALAR(T __value) : __x(bits) {}                                        \
  __host__ __device__ __VX_SCALAR &operator=(T __value) { return *this = __VX_SCALAR(__value); }
#define __VX_TO_INTEGER(T)                                                                         \
  __host__ __device__ operator T() const {                                                         \
    return __vx::__to_integer<T>(__VX_FORMAT::__to_float(__x), __vx::__toward_zero);               \
  }
#define __VX_INTEGER(T)                                                                            \
  __VX_FROM(T, __VX_FORMAT::__from_double(__vx::__integer_to_odd(__value))) __VX_TO_INTEGER(T)

  __VX_FROM(float, __VX_FORMAT::__from_float(__value))
  __VX_FROM(double, __VX_FORMAT::__from_double(__value))
  __VX_INTEGER(short)
  __VX_INTEGER(unsigned short)
  __VX_INTEGER(int)
  __VX_INTEGER(unsigned)
  __VX_INTEGER(long)
  __VX_INTEGER(unsigned long)
  __VX_INTEGER(long long)
  __VX_INTEGER(unsigned long long)
  __VX_TO_INTEGER(char)
  __VX_TO_INTEGER(signed char)
  __VX_TO_INTEGER(unsigned char)

  __host__ __device__ operator float() const { return __VX_FORMAT::__to_float(__x); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7FFF) != 0; }

#undef __VX_INTEGER
#undef __VX_TO_INTEGER
#undef __VX_FROM
#endif
};

struct __align__(4) __VX_PAIR {
  __VX_SCALAR x, y;

  __VX_PAIR() = default;
  __host__ __device__ constexpr __VX_PAIR(const __VX_SCALAR &__low, const __VX_SCALAR &__high)
      : x(__low), y(__high) {}
  __host__ __device__ constexpr __VX_PAIR(const __VX_PAIR_RAW &__raw)
      : x(__VX_RAW{__raw.x}), y(__VX_RAW{__raw.y}) {}

  __host__ __device__ operator __VX_PAIR_RAW() const { return {x.__x, y.__x}; }
};

__VX_HOST_DEVICE __VX_SCALAR __VX_FROM_BITS(unsigned short __bits) { return __VX_RAW{__bits}; }
__VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__short_as_, )(short __bits) {
  return __VX_FROM_BITS((unsigned short)__bits);
}
__VX_HOST_DEVICE unsigned short __VX_NAMED(__, _as_ushort)(__VX_SCALAR __a) { return __a.__x; }
__VX_HOST_DEVICE short __VX_NAMED(__, _as_short)(__VX_SCALAR __a) { return (short)__a.__x; }

__VX_HOST_DEVICE float __VX_TO_FLOAT(__VX_SCALAR __a) { return __VX_FORMAT::__to_float(__a.__x); }
__VX_HOST_DEVICE __VX_SCALAR __VX_FROM_FLOAT(float __value) {
  return __VX_FROM_BITS(__VX_FORMAT::__from_float(__value));
}
__VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__double2, )(double __value) {
  return __VX_FROM_BITS(__VX_FORMAT::__from_double(__value));
}

#define __VX_TO_INTEGER(name, T, suffix, mode)                                                     \
  __VX_HOST_DEVICE T __VX_NAMED(__, 2##name##suffix)(__VX_SCALAR __a) {                            \
    return __vx::__to_integer<T>(__VX_TO_FLOAT(__a), __vx::mode);                                  \
  }
#define __VX_INTEGER(name, T, suffix, mode)                                                        \
  __VX_TO_INTEGER(name, T, suffix, mode)                                                           \
  __VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__##name##2, suffix)(T __n) {                            \
    const double __value = __vx::__integer_to_odd(__n);                                            \
    return __VX_FROM_BITS(__vx::mode == __vx::__to_nearest                                         \
                              ? __VX_FORMAT::__from_double(__value)                                \
                              : __VX_FORMAT::__round(__value, __vx::mode));                        \
  }
#define __VX_IN_MODE(suffix, mode)                                                                 \
  __VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__float2, suffix)(float __value) {                       \
    return __vx::mode == __vx::__to_nearest                                                        \
               ? __VX_FROM_FLOAT(__value)                                                          \
               : __VX_FROM_BITS(__VX_FORMAT::__round(__value, __vx::mode));                        \
  }                                                                                                \
  __VX_INTEGER(short, short, suffix, mode)                                                         \
  __VX_INTEGER(ushort, unsigned short, suffix, mode)                                               \
  __VX_INTEGER(int, int, suffix, mode)                                                             \
  __VX_INTEGER(uint, unsigned, suffix, mode)                                                       \
  __VX_INTEGER(ll, long long, suffix, mode)                                                        \
  __VX_INTEGER(ull, unsigned long long, suffix, mode)

__VX_IN_MODE(_rn, __to_nearest)
__VX_IN_MODE(_rz, __toward_zero)
__VX_IN_MODE(_rd, __downward)
__VX_IN_MODE(_ru, __upward)
__VX_TO_INTEGER(char, signed char, _rz, __toward_zero)
__VX_TO_INTEGER(uchar, unsigned char, _rz, __toward_zero)

#undef __VX_IN_MODE
#undef __VX_INTEGER
#undef __VX_TO_INTEGER

#define __VX_MAKE_PAIR(name, parameters, low, high)                                                \
  __VX_HOST_DEVICE __VX_PAIR name parameters { return __VX_PAIR(low, high); }

__VX_MAKE_PAIR(__VX_PAIR_NAMED(make_, ), (__VX_SCALAR __a, __VX_SCALAR __b), __a, __b)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__halves2, ), (__VX_SCALAR __a, __VX_SCALAR __b), __a, __b)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__VX_NAMED(__, 2), ), (__VX_SCALAR __a), __a, __a)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__low2, ), (__VX_PAIR __a), __a.x, __a.x)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__high2, ), (__VX_PAIR __a), __a.y, __a.y)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__lows2, ), (__VX_PAIR __a, __VX_PAIR __b), __a.x, __b.x)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__highs2, ), (__VX_PAIR __a, __VX_PAIR __b), __a.y, __b.y)
__VX_MAKE_PAIR(__lowhigh2highlow, (__VX_PAIR __a), __a.y, __a.x)
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__float2, _rn), (float __a), __VX_FROM_FLOAT(__a),
               __VX_FROM_FLOAT(__a))
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__floats2, _rn), (float __a, float __b), __VX_FROM_FLOAT(__a),
               __VX_FROM_FLOAT(__b))
__VX_MAKE_PAIR(__VX_PAIR_NAMED(__float22, _rn), (float2 __a), __VX_FROM_FLOAT(__a.x),
               __VX_FROM_FLOAT(__a.y))

#undef __VX_MAKE_PAIR

__VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__low2, )(__VX_PAIR __a) { return __a.x; }
__VX_HOST_DEVICE __VX_SCALAR __VX_NAMED(__high2, )(__VX_PAIR __a) { return __a.y; }
__VX_HOST_DEVICE float __low2float(__VX_PAIR __a) { return __VX_TO_FLOAT(__a.x); }
__VX_HOST_DEVICE float __high2float(__VX_PAIR __a) { return __VX_TO_FLOAT(__a.y); }
__VX_HOST_DEVICE float2 __VX_PAIR_NAMED(__, 2float2)(__VX_PAIR __a) {
  return make_float2(__low2float(__a), __high2float(__a));
}

#undef __VX_PAIR_RAW
#undef __VX_RAW
