// Part of float16.inc: arithmetic, comparisons and operators, for the host and the device.

// Each defines a function of scalars __a, __b and __c, and its counterpart for pairs.
#define __VX_UNARY(name, pairName, ...)                                                            \
  __VX_HOST_DEVICE __VX_SCALAR name(__VX_SCALAR __a) { return __VA_ARGS__; }                       \
  __VX_HOST_DEVICE __VX_PAIR pairName(__VX_PAIR __a) { return __VX_PAIR(name(__a.x), name(__a.y)); }
#define __VX_BINARY(name, pairName, ...)                                                           \
  __VX_HOST_DEVICE __VX_SCALAR name(__VX_SCALAR __a, __VX_SCALAR __b) { return __VA_ARGS__; }      \
  __VX_HOST_DEVICE __VX_PAIR pairName(__VX_PAIR __a, __VX_PAIR __b) {                              \
    return __VX_PAIR(name(__a.x, __b.x), name(__a.y, __b.y));                                      \
  }
#define __VX_TERNARY(name, pairName, ...)                                                          \
  __VX_HOST_DEVICE __VX_SCALAR name(__VX_SCALAR __a, __VX_SCALAR __b, __VX_SCALAR __c) {           \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  __VX_HOST_DEVICE __VX_PAIR pairName(__VX_PAIR __a, __VX_PAIR __b, __VX_PAIR __c) {               \
    return __VX_PAIR(name(__a.x, __b.x, __c.x), name(__a.y, __b.y, __c.y));                        \
  }

#define __VX_IN_FLOAT(symbol) (__VX_TO_FLOAT(__a) symbol __VX_TO_FLOAT(__b))
#define __VX_ON_BITS(operation, ...) __VX_FROM_BITS(__VX_FORMAT::operation(__VA_ARGS__))

// Nothing is ever fused here, so the _rn forms are the same as the plain ones.
#define __VX_BASIC(name, symbol)                                                                   \
  __VX_BINARY(name, name##2, __VX_FROM_FLOAT(__VX_IN_FLOAT(symbol)))                               \
  __VX_BINARY(name##_rn, name##2_rn, name(__a, __b))                                               \
  __VX_BINARY(name##_sat, name##2_sat, __VX_ON_BITS(__saturate, name(__a, __b).__x))

__VX_BASIC(__hadd, +)
__VX_BASIC(__hsub, -)
__VX_BASIC(__hmul, *)
__VX_BINARY(__hdiv, __h2div, __VX_FROM_FLOAT(__VX_IN_FLOAT(/)))
__VX_BINARY(__hmin, __hmin2, __VX_ON_BITS(__min, __a.__x, __b.__x))
__VX_BINARY(__hmax, __hmax2, __VX_ON_BITS(__max, __a.__x, __b.__x))
__VX_BINARY(__hmin_nan, __hmin2_nan, __VX_ON_BITS(__min_nan, __a.__x, __b.__x))
__VX_BINARY(__hmax_nan, __hmax2_nan, __VX_ON_BITS(__max_nan, __a.__x, __b.__x))
__VX_TERNARY(__hfma, __hfma2, __VX_ON_BITS(__fma, __a.__x, __b.__x, __c.__x))
__VX_TERNARY(__hfma_sat, __hfma2_sat, __VX_ON_BITS(__saturate, __hfma(__a, __b, __c).__x))
__VX_TERNARY(__hfma_relu, __hfma2_relu, __VX_ON_BITS(__rectify, __hfma(__a, __b, __c).__x))
__VX_UNARY(__hneg, __hneg2, __VX_ON_BITS(__unless_nan, __a.__x, __a.__x, __a.__x ^ 0x8000))
__VX_UNARY(__habs, __habs2, __VX_ON_BITS(__unless_nan, __a.__x, __a.__x, __a.__x & 0x7FFF))

// a * b + c, where each pair is a complex number.
__VX_HOST_DEVICE __VX_PAIR __hcmadd(__VX_PAIR __a, __VX_PAIR __b, __VX_PAIR __c) {
  return __VX_PAIR(__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
                   __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y)));
}

#define __VX_TRUTH(condition) __VX_FROM_BITS((condition) ? (unsigned short)__VX_FORMAT::__one : 0)
#define __VX_COMPARISON(name, condition)                                                           \
  __VX_HOST_DEVICE bool __h##name(__VX_SCALAR __a, __VX_SCALAR __b) { return condition; }          \
  __VX_HOST_DEVICE bool __hb##name##2(__VX_PAIR __a, __VX_PAIR __b) {                              \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                     \
  }                                                                                                \
  __VX_HOST_DEVICE __VX_PAIR __h##name##2(__VX_PAIR __a, __VX_PAIR __b) {                          \
    return __VX_PAIR(__VX_TRUTH(__h##name(__a.x, __b.x)), __VX_TRUTH(__h##name(__a.y, __b.y)));    \
  }                                                                                                \
  __VX_HOST_DEVICE unsigned __h##name##2_mask(__VX_PAIR __a, __VX_PAIR __b) {                      \
    return (__h##name(__a.x, __b.x) ? 0xFFFFU : 0) | (__h##name(__a.y, __b.y) ? 0xFFFF0000U : 0);  \
  }

__VX_COMPARISON(eq, __VX_IN_FLOAT(==))
__VX_COMPARISON(lt, __VX_IN_FLOAT(<))
__VX_COMPARISON(le, __VX_IN_FLOAT(<=))
__VX_COMPARISON(gt, __VX_IN_FLOAT(>))
__VX_COMPARISON(ge, __VX_IN_FLOAT(>=))
__VX_COMPARISON(ne, __hlt(__a, __b) || __hgt(__a, __b))
// The unordered forms hold for a NaN too.
__VX_COMPARISON(equ, !__hne(__a, __b))
__VX_COMPARISON(ltu, !__hge(__a, __b))
__VX_COMPARISON(leu, !__hgt(__a, __b))
__VX_COMPARISON(gtu, !__hle(__a, __b))
__VX_COMPARISON(geu, !__hlt(__a, __b))
__VX_COMPARISON(neu, !__heq(__a, __b))

__VX_HOST_DEVICE bool __hisnan(__VX_SCALAR __a) { return __VX_FORMAT::__is_nan(__a.__x); }
__VX_HOST_DEVICE __VX_PAIR __hisnan2(__VX_PAIR __a) { return __hneu2(__a, __a); }
__VX_HOST_DEVICE int __hisinf(__VX_SCALAR __a) {
  if (__VX_FORMAT::__magnitude(__a.__x) != __VX_FORMAT::__infinity)
    return 0;
  return __a.__x & __VX_FORMAT::__sign ? -1 : 1;
}

#define __VX_OPERATOR(Result, symbol, T, function)                                                 \
  __VX_HOST_DEVICE Result operator symbol(const T &__a, const T &__b) { return function(__a, __b); }
#define __VX_ASSIGNING(T, symbol, function)                                                        \
  __VX_OPERATOR(T, symbol, T, function)                                                            \
  __VX_HOST_DEVICE T &operator symbol## = (T & __a, const T &__b) {                                \
    return __a = function(__a, __b);                                                               \
  }
#define __VX_STEP(T, symbol, function, one)                                                        \
  __VX_HOST_DEVICE T &operator symbol(T &__a) { return __a = function(__a, one); }                 \
  __VX_HOST_DEVICE T operator symbol(T &__a, int) {                                                \
    const T __before = __a;                                                                        \
    symbol __a;                                                                                    \
    return __before;                                                                               \
  }
// `both` and `two` are the parts that the names of the functions gain for pairs.
#define __VX_OPERATORS(T, both, two, one)                                                          \
  __VX_ASSIGNING(T, +, __hadd##two)                                                                \
  __VX_ASSIGNING(T, -, __hsub##two)                                                                \
  __VX_ASSIGNING(T, *, __hmul##two)                                                                \
  __VX_ASSIGNING(T, /, __h##two##div)                                                              \
  __VX_STEP(T, ++, __hadd##two, one)                                                               \
  __VX_STEP(T, --, __hsub##two, one)                                                               \
  __VX_HOST_DEVICE T operator+(const T &__a) { return __a; }                                       \
  __VX_HOST_DEVICE T operator-(const T &__a) { return __hneg##two(__a); }                          \
  __VX_OPERATOR(bool, ==, T, __h##both##eq##two)                                                   \
  __VX_OPERATOR(bool, !=, T, __h##both##neu##two)                                                  \
  __VX_OPERATOR(bool, <, T, __h##both##lt##two)                                                    \
  __VX_OPERATOR(bool, <=, T, __h##both##le##two)                                                   \
  __VX_OPERATOR(bool, >, T, __h##both##gt##two)                                                    \
  __VX_OPERATOR(bool, >=, T, __h##both##ge##two)

#ifdef __VX_WITH_OPERATORS
__VX_OPERATORS(__VX_SCALAR, , , __VX_TRUTH(true))
#endif
#ifdef __VX_WITH_PAIR_OPERATORS
__VX_OPERATORS(__VX_PAIR, b, 2, __VX_PAIR(__VX_TRUTH(true), __VX_TRUTH(true)))
#endif

#undef __VX_OPERATORS
#undef __VX_STEP
#undef __VX_ASSIGNING
#undef __VX_OPERATOR
#undef __VX_COMPARISON
#undef __VX_TRUTH
#undef __VX_BASIC
#undef __VX_ON_BITS
#undef __VX_IN_FLOAT
#undef __VX_TERNARY
#undef __VX_BINARY
#undef __VX_UNARY
