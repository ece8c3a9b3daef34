// Reductions over a tile or a coalesced group.
#ifndef _CG_REDUCE_H_
#define _CG_REDUCE_H_

#include "../vxcc/groups_operators.h"

namespace cooperative_groups {
namespace details {

template <unsigned _Size, class _Type, class _Operator>
__VX_DEVICE _Type __reduce(const __lane_tile<_Size> &__tile, _Type __value, _Operator __combine) {
#pragma unroll
  for (unsigned __distance = _Size / 2; __distance > 0; __distance /= 2)
    __value = __combine(__value, __tile.shfl_xor(__value, __distance));
  return __value;
}

template <unsigned _Size, class _Type, class _Operator>
__VX_DEVICE _Type __reduce(const __warp_tile<_Size> &__tile, _Type __value, _Operator __combine) {
  __tile.__post(__reduce(__lane_tile<32>(0, 1), __value, __combine), 0);
  __value = __fold_mailboxes<__warp_tile<_Size>, _Type>(__tile.__warps, __combine);
  __tile.sync();
  return __value;
}

template <class _Type, class _Operator>
__VX_DEVICE _Type __reduce(const coalesced_group &__group, _Type __value, _Operator __combine) {
  return __group.shfl(__scan(__group, __value, __combine), __group.size() - 1);
}

} // namespace details

template <class _Group, class _Type, class _Operator>
__VX_DEVICE _Type reduce(const _Group &__group, _Type __value, _Operator __combine) {
  return details::__reduce(__group, __value, __combine);
}

template <class _Group, class _Cell, class _Type, class _Operator>
__VX_DEVICE void reduce_update_async(const _Group &__group, _Cell &&__atomic, _Type __value,
                                     _Operator __combine) {
  __value = reduce(__group, __value, __combine);
  if (__group.thread_rank() == 0)
    details::__update(__atomic, __value, __combine, 0);
}

template <class _Group, class _Cell, class _Type, class _Operator>
__VX_DEVICE auto reduce_store_async(const _Group &__group, _Cell &&__atomic, _Type __value,
                                    _Operator __combine) -> decltype(__atomic.store(__value)) {
  __value = reduce(__group, __value, __combine);
  if (__group.thread_rank() == 0)
    __atomic.store(__value);
}

template <class _Group, class _Result, class _Type, class _Operator>
__VX_DEVICE void reduce_store_async(const _Group &__group, _Result *__result, _Type __value,
                                    _Operator __combine) {
  __value = reduce(__group, __value, __combine);
  if (__group.thread_rank() == 0)
    *__result = __value;
}

} // namespace cooperative_groups

#endif
