// Prefix sums over a tile or a coalesced group.
#ifndef _CG_SCAN_H_
#define _CG_SCAN_H_

#include "../vxcc/groups_operators.h"

namespace cooperative_groups {
namespace details {

// A thread's prefix with its own value, and without. The first thread has no prefix without.
template <class _Type> struct __prefixes {
  _Type __inclusive;
  _Type __exclusive;
};

template <class _Group, class _Type, class _Operator>
__VX_DEVICE __prefixes<_Type> __scan_both(const __within_warp<_Group> &__group, _Type __value,
                                          _Operator __combine) {
  const _Type __inclusive = __scan(__group, __value, __combine);
  return {__inclusive, __group.shfl_up(__inclusive, 1)};
}

template <unsigned _Size, class _Type, class _Operator>
__VX_DEVICE __prefixes<_Type> __scan_both(const __warp_tile<_Size> &__tile, _Type __value,
                                          _Operator __combine) {
  __prefixes<_Type> __own = __scan_both(__lane_tile<32>(0, 1), __value, __combine);
  __tile.__post(__own.__inclusive, warpSize - 1);
  if (const unsigned __warps_before = __tile.thread_rank() / warpSize) {
    const _Type __before = __fold_mailboxes<__warp_tile<_Size>, _Type>(__warps_before, __combine);
    __own.__inclusive = __combine(__before, __own.__inclusive);
    __own.__exclusive = __lane() == 0 ? __before : __combine(__before, __own.__exclusive);
  }
  __tile.sync();
  return __own;
}

// The scan that starts from an atomic's value, to which it applies the group's total.
template <class _Group, class _Cell, class _Type, class _Operator>
__VX_DEVICE __prefixes<_Type> __scan_update(const _Group &__group, _Cell &&__atomic, _Type __value,
                                            _Operator __combine) {
  const __prefixes<_Type> __own = __scan_both(__group, __value, __combine);
  const unsigned __last = __group.size() - 1;
  _Type __start = __value;
  if (__group.thread_rank() == __last)
    __start = __update(__atomic, __own.__inclusive, __combine, 0);
  __start = __group.shfl(__start, __last);
  return {__combine(__start, __own.__inclusive),
          __group.thread_rank() == 0 ? __start : __combine(__start, __own.__exclusive)};
}

} // namespace details

template <class _Group, class _Type, class _Operator = plus<_Type>>
__VX_DEVICE _Type inclusive_scan(const _Group &__group, _Type __value, _Operator __combine = {}) {
  return details::__scan_both(__group, __value, __combine).__inclusive;
}

template <class _Group, class _Type, class _Operator = plus<_Type>>
__VX_DEVICE _Type exclusive_scan(const _Group &__group, _Type __value, _Operator __combine = {}) {
  const _Type __before = details::__scan_both(__group, __value, __combine).__exclusive;
  return __group.thread_rank() == 0 ? _Type{} : __before;
}

template <class _Group, class _Cell, class _Type, class _Operator = plus<_Type>>
__VX_DEVICE _Type inclusive_scan_update(const _Group &__group, _Cell &&__atomic, _Type __value,
                                        _Operator __combine = {}) {
  return details::__scan_update(__group, __atomic, __value, __combine).__inclusive;
}

template <class _Group, class _Cell, class _Type, class _Operator = plus<_Type>>
__VX_DEVICE _Type exclusive_scan_update(const _Group &__group, _Cell &&__atomic, _Type __value,
                                        _Operator __combine = {}) {
  return details::__scan_update(__group, __atomic, __value, __combine).__exclusive;
}

} // namespace cooperative_groups

#endif
