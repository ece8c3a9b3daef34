// Part of cooperative groups: the operators of reductions and scans, and the scan within a warp.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

// `fetch` is the member of cuda::atomic that applies the operator.
#define __VX_OPERATOR(name, fetch, ...)                                                            \
  template <class _Type> struct name {                                                             \
    __VX_MEMBER _Type operator()(_Type __a, _Type __b) const { return __VA_ARGS__; }               \
    template <class _Cell> __VX_DEVICE _Type __update(_Cell &&__atomic, _Type __value) {           \
      return __atomic.fetch(__value);                                                              \
    }                                                                                              \
  };

__VX_OPERATOR(plus, fetch_add, __a + __b)
__VX_OPERATOR(less, fetch_min, __b < __a ? __b : __a)
__VX_OPERATOR(greater, fetch_max, __a < __b ? __b : __a)
__VX_OPERATOR(bit_and, fetch_and, (__a & __b))
__VX_OPERATOR(bit_or, fetch_or, __a | __b)
__VX_OPERATOR(bit_xor, fetch_xor, __a ^ __b)

#undef __VX_OPERATOR

namespace details {

// Applies an operator to an atomic and returns the old value. The last argument, 0, prefers the
// first.
template <class _Cell, class _Type, class _Operator>
__VX_DEVICE auto __update(_Cell &&__atomic, _Type __value, _Operator, int)
    -> decltype(_Operator::__update(__atomic, __value)) {
  return _Operator::__update(__atomic, __value);
}

template <class _Cell, class _Type, class _Operator>
__VX_DEVICE _Type __update(_Cell &&__atomic, _Type __value, _Operator __combine, long) {
  _Type __old = __atomic.load();
  while (!__atomic.compare_exchange_weak(__old, __combine(__old, __value))) {
  }
  return __old;
}

template <class _Group, class _Type, class _Operator>
__VX_DEVICE _Type __scan(const __within_warp<_Group> &__base, _Type __value, _Operator __combine) {
  const _Group &__group = static_cast<const _Group &>(__base);
  // Groups of different sizes may share a warp, and must not leave the loop at different times.
#pragma unroll
  for (unsigned __distance = 1; __distance < _Group::__max_size; __distance *= 2) {
    const _Type __before = __group.shfl_up(__value, __distance);
    if (__group.thread_rank() >= __distance)
      __value = __combine(__before, __value);
  }
  return __value;
}

// Combines the mailboxes of a tile's first warps, of which there is at least one.
template <class _Tile, class _Type, class _Operator>
__VX_DEVICE _Type __fold_mailboxes(unsigned __warps, _Operator __combine) {
  _Type __total = _Tile::template __mailbox<_Type>(0);
  for (unsigned __warp = 1; __warp < __warps; ++__warp)
    __total = __combine(__total, _Tile::template __mailbox<_Type>(__warp));
  return __total;
}

} // namespace details
} // namespace cooperative_groups
