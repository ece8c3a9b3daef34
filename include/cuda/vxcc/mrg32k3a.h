// The two recurrences of L'Ecuyer's generator MRG32k3a, for curand_kernel.h.
//
// n steps are a sum of the next three states, whose weights are the remainder of x to the n by the
// recurrence's characteristic polynomial.
#pragma once

#include "../host_defines.h"

namespace __vx {

/// The coefficients of 1, x and x squared.
struct __quadratic {
  unsigned __of[3];
};

/// The next number is c0 * s[0] + c1 * s[1] + c2 * s[2], modulo m.
template <unsigned __m, unsigned __c0, unsigned __c1, unsigned __c2> struct __recurrence {
  __VX_DEVICE unsigned __add_product(unsigned __sum, unsigned __a, unsigned __b) {
    return (__sum + static_cast<unsigned long long>(__a) * __b) % __m;
  }

  __VX_DEVICE unsigned __weigh(const unsigned *__s, __quadratic __weights) {
    unsigned __sum = 0;
#pragma unroll
    for (int __i = 0; __i < 3; ++__i)
      __sum = __add_product(__sum, __s[__i], __weights.__of[__i]);
    return __sum;
  }

  __VX_DEVICE unsigned __step(unsigned *__s) {
    const unsigned __next = __weigh(__s, {{__c0, __c1, __c2}});
    __s[0] = __s[1];
    __s[1] = __s[2];
    return __s[2] = __next;
  }

  static __device__ __noinline__ __quadratic __square(__quadratic __a) {
    const __quadratic __cube = {{__c0, __c1, __c2}};
    unsigned __terms[5] = {};
#pragma unroll
    for (int __i = 0; __i < 9; ++__i) {
      unsigned &__term = __terms[__i / 3 + __i % 3];
      __term = __add_product(__term, __a.__of[__i / 3], __a.__of[__i % 3]);
    }
#pragma unroll
    for (int __i = 5; __i >= 0; --__i) {
      unsigned &__term = __terms[__i / 3 + __i % 3];
      __term = __add_product(__term, __terms[__i / 3 + 3], __cube.__of[__i % 3]);
    }
    return {{__terms[0], __terms[1], __terms[2]}};
  }

  /// Goes `__count` times as far as the remainder `__unit` says.
  __VX_DEVICE void __jump(unsigned *__s, __quadratic __unit, unsigned long long __count) {
    for (; __count != 0; __count /= 2, __unit = __count ? __square(__unit) : __unit) {
      if (__count % 2 == 0)
        continue;
      unsigned __ahead[3] = {__s[0], __s[1], __s[2]};
#pragma unroll
      for (int __i = 0; __i < 3; ++__i, __step(__ahead))
        __s[__i] = __weigh(__ahead, __unit);
    }
  }
};

enum : unsigned { __mrg_m1 = 4294967087, __mrg_m2 = 4294944443 };
typedef __recurrence<__mrg_m1, __mrg_m1 - 810728, 1403580, 0> __mrg_first;
typedef __recurrence<__mrg_m2, __mrg_m2 - 1370589, 0, 527612> __mrg_second;

} // namespace __vx
