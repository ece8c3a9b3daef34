// Part of cooperative_groups.h: the groups within a block, and the functions that make them.
#pragma once

#include "groups_base.h"

namespace cooperative_groups {
namespace details {

// Reads a value of any trivially copyable type from a lane of the warp.
template <class _Type>
__VX_DEVICE _Type __read_lane(unsigned __lanes, _Type __value, unsigned __from) {
  enum { __count = (sizeof(_Type) + sizeof(int) - 1) / sizeof(int) };
  int __words[__count] = {};
  __builtin_memcpy(__words, &__value, sizeof __value);
#pragma unroll
  for (int __i = 0; __i < __count; ++__i)
    __words[__i] = __shfl_sync(__lanes, __words[__i], __from);
  __builtin_memcpy((void *)&__value, __words, sizeof __value);
  return __value;
}

// The lanes of the tile of `__size` neighbours, a power of two, that holds this thread.
__VX_DEVICE unsigned __tile_lanes(unsigned __size) {
  return __size >= unsigned(warpSize) ? ~0U : ((1U << __size) - 1) << (__lane() & -__size);
}

// These lanes without the first `__skipped` of them.
__VX_DEVICE unsigned __lanes_from(unsigned __lanes, unsigned __skipped) {
  for (; __skipped > 0; --__skipped)
    __lanes &= __lanes - 1;
  return __lanes;
}

// A group that is one of those into which its parent was split.
class __partition : public thread_group {
public:
  __VX_MEMBER unsigned meta_group_rank() const { return __meta_rank; }
  __VX_MEMBER unsigned meta_group_size() const { return __meta_size; }

  __VX_MEMBER __partition(const thread_group &__group, unsigned __meta_rank, unsigned __meta_size)
      : thread_group(__group), __meta_rank(__meta_rank), __meta_size(__meta_size) {}

private:
  unsigned __meta_rank;
  unsigned __meta_size;
};

// The collectives of a group within one warp. _Group maps between its ranks and the warp's lanes.
template <class _Group> class __within_warp : public __partition {
public:
  __VX_MEMBER void sync() const { __syncwarp(__lanes); }

  template <class _Type> __VX_MEMBER _Type shfl(_Type __value, unsigned __from) const {
    return __read_lane(__lanes, __value, __self().__lane_of(__from % __self().size()));
  }
  template <class _Type> __VX_MEMBER _Type shfl_up(_Type __value, unsigned __distance) const {
    return __read_if_member(__value, __self().thread_rank() - __distance);
  }
  template <class _Type> __VX_MEMBER _Type shfl_down(_Type __value, unsigned __distance) const {
    return __read_if_member(__value, __self().thread_rank() + __distance);
  }

  __VX_MEMBER int any(int __vote) const { return __any_sync(__lanes, __vote); }
  __VX_MEMBER int all(int __vote) const { return __all_sync(__lanes, __vote); }
  __VX_MEMBER unsigned ballot(int __vote) const {
    return __self().__ranks_of(__ballot_sync(__lanes, __vote));
  }
  template <class _Type> __VX_MEMBER unsigned match_any(_Type __value) const {
    return __self().__ranks_of(__match_any_sync(__lanes, __value));
  }
  template <class _Type> __VX_MEMBER unsigned match_all(_Type __value, int &__agree) const {
    return __self().__ranks_of(__match_all_sync(__lanes, __value, &__agree));
  }

  __VX_MEMBER __within_warp(const __partition &__group) : __partition(__group) {}

protected:
  template <class _Type> __VX_MEMBER _Type __read_if_member(_Type __value, unsigned __from) const {
    return __read_lane(__lanes, __value,
                       __from < __self().size() ? __self().__lane_of(__from) : __lane());
  }

private:
  __VX_MEMBER const _Group &__self() const { return static_cast<const _Group &>(*this); }
};

template <unsigned _Size> class __lane_tile : public __within_warp<__lane_tile<_Size>> {
public:
  enum : unsigned { __max_size = _Size };

  __VX_DEVICE unsigned thread_rank() { return __lane() % _Size; }
  __VX_DEVICE constexpr unsigned num_threads() { return _Size; }
  __VX_DEVICE constexpr unsigned size() { return _Size; }

  template <class _Type> __VX_MEMBER _Type shfl_xor(_Type __value, unsigned __flipped) const {
    return this->__read_if_member(__value, thread_rank() ^ __flipped);
  }

  __VX_DEVICE unsigned __lane_of(unsigned __rank) { return (__lane() & -_Size) | __rank; }
  __VX_DEVICE unsigned __ranks_of(unsigned __lanes) { return __lanes >> __lane_of(0); }

  __VX_MEMBER __lane_tile(unsigned __meta_rank, unsigned __meta_size)
      : __within_warp<__lane_tile>({{__reach::__lanes, _Size, thread_rank(), __tile_lanes(_Size)},
                                    __meta_rank,
                                    __meta_size}) {}
};

// A tile of several warps. They pass values through a mailbox each, in shared memory.
template <unsigned _Size> class __warp_tile : public __partition {
public:
  enum : unsigned { __warps = _Size / 32 };

  __VX_DEVICE unsigned thread_rank() { return __rank_in_block() % _Size; }
  __VX_DEVICE constexpr unsigned num_threads() { return _Size; }
  __VX_DEVICE constexpr unsigned size() { return _Size; }
  __VX_DEVICE void sync() { __sync_warps(__warps); }

  // All threads must name the same rank.
  template <class _Type> __VX_DEVICE _Type shfl(_Type __value, unsigned __from) {
    __post(__value, __from % warpSize);
    __value = __mailbox<_Type>(__from % _Size / warpSize);
    sync();
    return __value;
  }

  __VX_DEVICE int any(int __vote) {
    __post(__any_sync(~0U, __vote), 0);
    const int __result = __any_sync(~0U, __mailbox<int>(__lane() % __warps));
    sync();
    return __result;
  }
  __VX_DEVICE int all(int __vote) { return !any(!__vote); }

  template <class _Type> __VX_DEVICE _Type &__mailbox(unsigned __warp) {
    static_assert(sizeof(_Type) <= 32 && alignof(_Type) <= 16,
                  "a tile of several warps passes at most 32 bytes");
    return *static_cast<_Type *>(__vx_tile_mailbox(__rank_in_block() / _Size * __warps + __warp));
  }

  // Fills the mailboxes from one lane of each warp. The tile must sync again once it has read them.
  template <class _Type> __VX_DEVICE void __post(_Type __value, unsigned __from_lane) {
    if (__lane() == __from_lane)
      __mailbox<_Type>(thread_rank() / warpSize) = __value;
    sync();
  }

  __VX_MEMBER __warp_tile(unsigned __meta_rank, unsigned __meta_size)
      : __partition({__reach::__warps, _Size, thread_rank()}, __meta_rank, __meta_size) {}
};

template <unsigned _Size>
using __tile =
    typename std::conditional<(_Size <= 32), __lane_tile<_Size>, __warp_tile<_Size>>::type;

} // namespace details

namespace __v1 {

// With the parent's type named, the tile converts to the one without.
template <unsigned _Size, class _Parent = void>
class thread_block_tile : public thread_block_tile<_Size> {
public:
  __VX_MEMBER thread_block_tile(unsigned __meta_rank, unsigned __meta_size)
      : thread_block_tile<_Size>(__meta_rank, __meta_size) {}
};

template <unsigned _Size> class thread_block_tile<_Size, void> : public details::__tile<_Size> {
  static_assert(_Size > 0 && _Size <= 1024 && (_Size & (_Size - 1)) == 0,
                "a tile's size is a power of two, up to 1024");

public:
  __VX_MEMBER thread_block_tile(unsigned __meta_rank, unsigned __meta_size)
      : details::__tile<_Size>(__meta_rank, __meta_size) {}
};

} // namespace __v1

// Any subset of a warp.
class coalesced_group : public details::__within_warp<coalesced_group> {
public:
  enum : unsigned { __max_size = 32 };

  __VX_MEMBER unsigned thread_rank() const { return unsigned(__rank); }
  __VX_MEMBER unsigned num_threads() const { return unsigned(__size); }
  __VX_MEMBER unsigned size() const { return unsigned(__size); }

  __VX_MEMBER unsigned __lane_of(unsigned __member) const {
    return __lanes == ~0U ? __member : __fns(__lanes, 0, __member + 1);
  }

  __VX_MEMBER unsigned __ranks_of(unsigned __chosen) const {
    unsigned __ranks = 0;
    for (unsigned __rest = __lanes, __bit = 1; __rest != 0; __rest &= __rest - 1, __bit *= 2)
      __ranks |= __chosen & __rest & -__rest ? __bit : 0;
    return __ranks;
  }

  __VX_MEMBER explicit coalesced_group(unsigned __members, unsigned __meta_rank = 0,
                                       unsigned __meta_size = 1)
      : __within_warp({{details::__reach::__lanes, unsigned(__popc(__members)),
                        details::__rank_among(__members), __members},
                       __meta_rank,
                       __meta_size}) {}
};

__VX_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__VX_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }

template <unsigned _Size, class _Parent>
__VX_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &__parent) {
  static_assert(!std::is_same<_Parent, coalesced_group>::value,
                "use tiled_partition(group, size) for a coalesced_group");
  if (_Size > 32) {
    // The tile's barrier starts with any contents, and may still be in use from an earlier split.
    __parent.sync();
    __vx_tile_reset(_Size / warpSize);
    __parent.sync();
  }
  return {unsigned(__parent.thread_rank() / _Size),
          unsigned((__parent.size() + _Size - 1) / _Size)};
}

// `__size` is a power of two, up to 32.
__VX_DEVICE coalesced_group tiled_partition(const thread_group &__parent, unsigned __size) {
  if (__size == 0 || __size > unsigned(warpSize) || (__size & (__size - 1)) != 0)
    __assertfail("a tile's size is a power of two, up to 32", __FILE__, __LINE__, "tiled_partition",
                 1);
  const unsigned __tile = unsigned(__parent.thread_rank() / __size);
  const unsigned __members =
      __parent.__lanes == ~0U ? details::__tile_lanes(__size)
                              : details::__lanes_from(__parent.__lanes, __tile * __size) &
                                    ~details::__lanes_from(__parent.__lanes, (__tile + 1) * __size);
  return coalesced_group(__members, __tile, unsigned((__parent.size() + __size - 1) / __size));
}

// A group that fits in one tile keeps its place among its peers.
__VX_DEVICE coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  const coalesced_group __tile =
      tiled_partition(static_cast<const thread_group &>(__parent), __size);
  return __parent.size() <= __size ? __parent : __tile;
}

template <class _Group>
__VX_DEVICE coalesced_group binary_partition(const details::__within_warp<_Group> &__parent,
                                             bool __side) {
  const unsigned __ayes = __ballot_sync(__parent.__lanes, __side);
  const unsigned __noes = __ballot_sync(__parent.__lanes, !__side);
  const bool __split = __ayes != 0 && __noes != 0;
  return coalesced_group(__side ? __ayes : __noes, __split && __side, 1 + __split);
}

template <unsigned _Size, class _Parent>
__VX_DEVICE coalesced_group binary_partition(const thread_block_tile<_Size, _Parent> &__parent,
                                             bool __side) {
  return binary_partition<details::__lane_tile<_Size>>(__parent, __side);
}

template <class _Group, class _Label>
__VX_DEVICE coalesced_group labeled_partition(const details::__within_warp<_Group> &__parent,
                                              _Label __label) {
  const unsigned __members = __match_any_sync(__parent.__lanes, (unsigned long long)__label);
  // The groups are numbered in the order of their first lanes.
  const unsigned __firsts = __ballot_sync(__parent.__lanes, details::__rank_among(__members) == 0);
  return coalesced_group(__members, __popc(__firsts & ((__members & -__members) - 1)),
                         __popc(__firsts));
}

} // namespace cooperative_groups
