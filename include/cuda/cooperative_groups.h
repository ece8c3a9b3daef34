// Cooperative groups: the grid, the block, and the tiles and subsets of a block.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)

#include "vxcc/groups_partitions.h"

namespace cooperative_groups {

template <class _Group> __VX_DEVICE void sync(const _Group &__group) { __group.sync(); }
template <class _Group> __VX_DEVICE void synchronize(const _Group &__group) { __group.sync(); }

template <class _Group>
__VX_DEVICE auto thread_rank(const _Group &__group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__VX_DEVICE auto group_size(const _Group &__group) -> decltype(__group.size()) {
  return __group.size();
}

template <class _Group, class _Function, class... _Arguments>
__VX_DEVICE void invoke_one(const _Group &__group, _Function &&__function,
                            _Arguments &&...__arguments) {
  if (__group.thread_rank() == 0)
    __function(static_cast<_Arguments &&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__VX_DEVICE auto invoke_one_broadcast(const _Group &__group, _Function &&__function,
                                      _Arguments &&...__arguments)
    -> details::__plain<decltype(__function(static_cast<_Arguments &&>(__arguments)...))> {
  details::__plain<decltype(__function(static_cast<_Arguments &&>(__arguments)...))> __result{};
  if (__group.thread_rank() == 0)
    __result = __function(static_cast<_Arguments &&>(__arguments)...);
  return __group.shfl(__result, 0);
}

// CUDA 11 kept the tiles of several warps here.
namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
#endif
