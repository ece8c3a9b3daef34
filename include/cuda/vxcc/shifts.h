// Shifts by any count, as a GPU makes them, in constant expressions too. Where Clang finds a count
// out of range, vxcc compiles `a << b` as `a << __vx_any_count() + b`. The sum takes in the whole
// of b, so vxcc need not know where that ends.
#pragma once

#include "../host_defines.h"

namespace __vx {

template <class _Type> struct __shift_count {
  _Type __value;

  template <class _Other>
  __host__ __device__ constexpr auto operator+(_Other __other) const
      -> __shift_count<decltype(__value + __other)> {
    return {__value + __other};
  }
  template <class _Other>
  __host__ __device__ constexpr auto operator-(_Other __other) const
      -> __shift_count<decltype(__value - __other)> {
    return {__value - __other};
  }

  template <class _Shifted> __host__ __device__ constexpr bool __fits() const {
    return (unsigned long long)__value < 8 * sizeof(_Shifted);
  }
};

template <class _Value, class _Type>
__host__ __device__ constexpr auto operator<<(_Value __value, __shift_count<_Type> __count)
    -> decltype(__value << __count.__value) {
  return __count.template __fits<decltype(+__value)>() ? __value << __count.__value : 0;
}

template <class _Value, class _Type>
__host__ __device__ constexpr auto operator>>(_Value __value, __shift_count<_Type> __count)
    -> decltype(__value >> __count.__value) {
  return __count.template __fits<decltype(+__value)>() ? __value >> __count.__value
                                                       : __value >> (8 * sizeof(+__value) - 1) >> 1;
}

} // namespace __vx

__host__ __device__ constexpr __vx::__shift_count<int> __vx_any_count() { return {0}; }
