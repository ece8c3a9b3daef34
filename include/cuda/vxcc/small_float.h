// The floating-point formats of 16 bits and fewer, as operations on their bits. The same code runs
// on the host, under any C++11 compiler, and on the device.
//
// Arithmetic is done in float. That has over twice the digits of these formats, so rounding its
// sum, product, quotient or root a second time gives the correctly rounded result.
#pragma once

#include "../host_defines.h"

#if defined(__CUDA_ARCH__) || (defined(__NVPTX__) && !defined(__CUDA__))
#define __VX_HAS_HALF_INSTRUCTIONS 1
#endif

namespace __vx {

template <class _To, class _From> __VX_HOST_DEVICE _To __reinterpret(_From __from) {
  static_assert(sizeof(_To) == sizeof(_From), "the sizes differ");
  _To __to;
  __builtin_memcpy((void *)&__to, &__from, sizeof __to);
  return __to;
}

enum __rounding { __to_nearest, __toward_zero, __downward, __upward };

// A sign, an exponent and a fraction. The magnitudes above _Largest are not finite.
template <int _ExponentBits, int _FractionBits, unsigned _Largest> struct __float_format {
  enum : unsigned {
    __sign = 1U << (_ExponentBits + _FractionBits),
    __largest = _Largest,
    __infinity = _Largest + 1,
    __nan = __sign - 1,
    __bias = (1U << (_ExponentBits - 1)) - 1,
    __one = __bias << _FractionBits,
  };

  __VX_HOST_DEVICE unsigned __magnitude(unsigned __x) { return __x & (__sign - 1); }
  __VX_HOST_DEVICE bool __is_nan(unsigned __x) {
    return __magnitude(__x) > __infinity || (__magnitude(__x) == __nan && __nan > __largest);
  }

  static __host__ __device__ float __widen(unsigned __x) {
    const float __rebias = __reinterpret<float>((254U - __bias) << 23);
    float __value = __reinterpret<float>(__magnitude(__x) << (23 - _FractionBits)) * __rebias;
    if (__magnitude(__x) > __largest)
      __value = __is_nan(__x) ? __builtin_nanf("") : __builtin_inff();
    return (__x & __sign) && !__is_nan(__x) ? -__value : __value;
  }

  static __host__ __device__ unsigned short __round(double __value, __rounding __mode) {
    typedef unsigned long long _Bits;
    if (__value != __value)
      return __nan;
    const _Bits __bits = __reinterpret<_Bits>(__value);
    const bool __negative = __bits >> 63;
    const int __stored = int(__bits >> 52) & 0x7FF;
    const _Bits __digits = (__bits & ((_Bits(1) << 52) - 1)) | _Bits(__stored != 0) << 52;

    // Below the normal range the exponent stays put and more digits are dropped.
    const int __exponent = __stored - 1023 + int(__bias) - 1;
    const int __lost = __exponent > 0 ? 0 : -__exponent;
    const int __dropped =
        52 - _FractionBits + (__lost < _FractionBits + 3 ? __lost : _FractionBits + 3);
    const _Bits __unit = _Bits(1) << __dropped;

    const bool __outward = __mode == (__negative ? __downward : __upward);
    const _Bits __carry = __mode == __to_nearest ? __unit / 2 - 1 + (__digits >> __dropped & 1)
                                                 : (__outward ? __unit - 1 : 0);
    _Bits __code =
        (_Bits(__exponent + __lost) << _FractionBits) + ((__digits + __carry) >> __dropped);
    if (__code > __largest)
      __code = __mode == __to_nearest || __outward || __stored == 0x7FF ? __infinity : __largest;
    return (unsigned short)(__negative ? __code | __sign : __code);
  }
};

// What half and bfloat16 have in common. _Format supplies the conversions to and from float.
template <class _Format, int _ExponentBits>
struct __float16_format
    : __float_format<_ExponentBits, 15 - _ExponentBits, 0x7FFF - (1U << (15 - _ExponentBits))> {
  typedef unsigned short _Bits;

  __VX_HOST_DEVICE _Bits __saturate(_Bits __x) {
    if (__x > _Format::__infinity)
      return 0;
    return __x > _Format::__one ? _Bits(_Format::__one) : __x;
  }

  __VX_HOST_DEVICE _Bits __rectify(_Bits __x) { return __x & _Format::__sign ? 0 : __x; }

  // A key that orders numbers, with -0 below +0.
  __VX_HOST_DEVICE int __rank(_Bits __x) { return __x & _Format::__sign ? 0x7FFF - __x : __x; }

  __VX_HOST_DEVICE _Bits __choose(_Bits __a, _Bits __b, bool __prefer_a) {
    if (_Format::__is_nan(__a))
      return _Format::__is_nan(__b) ? _Bits(_Format::__nan) : __b;
    return __prefer_a || _Format::__is_nan(__b) ? __a : __b;
  }
  __VX_HOST_DEVICE _Bits __unless_nan(_Bits __a, _Bits __b, _Bits __result) {
    return _Format::__is_nan(__a) || _Format::__is_nan(__b) ? _Bits(_Format::__nan) : __result;
  }

  __VX_HOST_DEVICE _Bits __min(_Bits __a, _Bits __b) {
    return __choose(__a, __b, __rank(__a) < __rank(__b));
  }
  __VX_HOST_DEVICE _Bits __max(_Bits __a, _Bits __b) {
    return __choose(__a, __b, __rank(__a) > __rank(__b));
  }
  __VX_HOST_DEVICE _Bits __min_nan(_Bits __a, _Bits __b) {
    return __unless_nan(__a, __b, __min(__a, __b));
  }
  __VX_HOST_DEVICE _Bits __max_nan(_Bits __a, _Bits __b) {
    return __unless_nan(__a, __b, __max(__a, __b));
  }
};

struct __binary16 : __float16_format<__binary16, 5> {
#ifdef __VX_HAS_HALF_INSTRUCTIONS
  __VX_HOST_DEVICE float __to_float(_Bits __x) { return __reinterpret<_Float16>(__x); }
  template <class _Real> __VX_HOST_DEVICE _Bits __narrow(_Real __value) {
    return __reinterpret<_Bits>(_Float16(__value)) | (__value != __value ? _Bits(__nan) : 0);
  }
#else
  __VX_HOST_DEVICE float __to_float(_Bits __x) { return __widen(__x); }
  __VX_HOST_DEVICE _Bits __narrow(double __value) { return __round(__value, __to_nearest); }
#endif
  __VX_HOST_DEVICE _Bits __from_float(float __value) { return __narrow(__value); }
  __VX_HOST_DEVICE _Bits __from_double(double __value) { return __narrow(__value); }

  // A double holds every digit that can decide the rounding.
  __VX_HOST_DEVICE _Bits __fma(_Bits __a, _Bits __b, _Bits __c) {
    return __narrow(double(__to_float(__a)) * __to_float(__b) + __to_float(__c));
  }
};

// The sum, but with its last bit set if it is inexact, so that it can be rounded again.
__VX_HOST_DEVICE double __sum_rounded_to_odd(double __a, double __b) {
  const double __sum = __a + __b;
  const double __from_b = __sum - __a;
  const double __error = (__a - (__sum - __from_b)) + (__b - __from_b);
  const bool __inexact = __error < 0 || __error > 0;
  const bool __too_large = __inexact && (__error < 0) != (__sum < 0);
  return __reinterpret<double>((__reinterpret<unsigned long long>(__sum) - __too_large) |
                               __inexact);
}

struct __brain16 : __float16_format<__brain16, 8> {
  __VX_HOST_DEVICE float __to_float(_Bits __x) { return __reinterpret<float>(unsigned(__x) << 16); }
  __VX_HOST_DEVICE _Bits __from_float(float __value) {
    const unsigned __bits = __reinterpret<unsigned>(__value);
    return _Bits(__value != __value ? unsigned(__nan)
                                    : (__bits + 0x7FFF + (__bits >> 16 & 1)) >> 16);
  }
  __VX_HOST_DEVICE _Bits __from_double(double __value) { return __round(__value, __to_nearest); }

  // Rounding to float first does harm only if that lands halfway between two results.
  __VX_HOST_DEVICE _Bits __fma(_Bits __a, _Bits __b, _Bits __c) {
    const float __x = __to_float(__a), __y = __to_float(__b), __z = __to_float(__c);
    const float __rough = __builtin_fmaf(__x, __y, __z);
    if (__builtin_expect((__reinterpret<unsigned>(__rough) & 0xFFFF) != 0x8000, 1))
      return __from_float(__rough);
    return __from_double(__sum_rounded_to_odd(double(__x) * __y, __z));
  }
};

// An integer of any size as a double that rounds to a small format as the integer would.
template <class _Integer> __VX_HOST_DEVICE double __integer_to_odd(_Integer __n) {
  if (sizeof __n < 8)
    return double(__n);
  const unsigned __low = unsigned(__n);
  return __sum_rounded_to_odd(double(__n - _Integer(__low)), __low);
}

// PTX's conversion: it saturates, and NaN gives 0, or the top bit alone in 64 bits.
template <class _Integer> __VX_HOST_DEVICE _Integer __to_integer(float __value, __rounding __mode) {
  const unsigned long long __top = 1ULL << (8 * sizeof(_Integer) - 1);
  const _Integer __lowest = _Integer(-1) < 0 ? _Integer(__top) : 0;
  const _Integer __highest = _Integer(~__lowest);
  if (__value != __value)
    return sizeof(_Integer) == 8 ? _Integer(__top) : 0;
  if (__mode == __to_nearest)
    __value = __builtin_rintf(__value);
  else if (__mode != __toward_zero)
    __value = __mode == __upward ? __builtin_ceilf(__value) : __builtin_floorf(__value);
  if (__value <= float(__lowest))
    return __lowest;
  return __value >= float(__highest) ? __highest : _Integer(__value);
}

} // namespace __vx
