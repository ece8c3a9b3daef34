// How a warp holds a matrix. Its lanes form eight quads. Quad g holds row g of each eight rows of A
// and of the result, and column g of B; its four lanes share out the other dimension.
#pragma once

#include "runtime/device/ptx/Ptx.h"

namespace vx::device {

inline constexpr uint32_t kQuadLanes = 4;
inline constexpr uint32_t kQuads = kWarpLanes / kQuadLanes;

VX_INLINE uint32_t quad() { return laneId() / kQuadLanes; }
VX_INLINE uint32_t placeInQuad() { return laneId() % kQuadLanes; }

/// A lane's registers of a matrix.
template <class T, int kCount> struct Fragment {
  VX_INLINE T &operator[](int index) { return values[index]; }
  VX_INLINE const T &operator[](int index) const { return values[index]; }

  T values[kCount];
};

/// Calls `action` with 0 to kCount - 1, unrolled, so that fragments stay in registers.
template <int kCount, class Action> VX_INLINE void forEach(Action action) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) [[clang::always_inline]]
    action(i);
}

/// The fragment whose register i is `valueAt(i)`.
template <int kCount, class ValueAt> VX_INLINE auto generate(ValueAt valueAt) {
  Fragment<decltype(valueAt(0)), kCount> fragment;
  forEach<kCount>([&](int i) { [[clang::always_inline]] fragment[i] = valueAt(i); });
  return fragment;
}

/// Part `index` of those with kCount registers each.
template <int kCount, class T, int kAll> VX_INLINE auto slice(Fragment<T, kAll> whole, int index) {
  return generate<kCount>([&](int i) { return whole[index * kCount + i]; });
}

/// An intrinsic with one result returns it bare.
template <class T, int kCount> VX_INLINE auto asResult(Fragment<T, kCount> fragment) {
  if constexpr (kCount == 1)
    return fragment[0];
  else
    return fragment;
}

/// The value that another lane has. `T` has 32 or 64 bits.
template <class T> VX_INLINE T fromLane(T value, uint32_t lane) {
  using Bits = decltype(__builtin_choose_expr(sizeof(T) == 4, int32_t{}, int64_t{}));
  constexpr uint32_t kWholeWarp = (kWarpLanes - 1) << 6;
  return bitCast<T>(static_cast<Bits>(__vx_shfl_idx(bitCast<Bits>(value), lane | kWholeWarp)));
}

VX_INLINE uint32_t packHalves(uint32_t low, uint32_t high) { return low | high << 16; }

} // namespace vx::device

// The functions that stand for intrinsics have C names, but are never called from C.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

// An intrinsic takes each register as a parameter of its own. These spell the lists.
#define VX_LIST_1(prefix) prefix##0
#define VX_LIST_2(prefix) VX_LIST_1(prefix), prefix##1
#define VX_LIST_4(prefix) VX_LIST_2(prefix), prefix##2, prefix##3
#define VX_LIST_8(prefix) VX_LIST_4(prefix), prefix##4, prefix##5, prefix##6, prefix##7
#define VX_PARAMETERS(T, count, name) VX_LIST_##count(T name)
#define VX_FRAGMENT(T, count, name) (Fragment<T, count>{{VX_LIST_##count(name)}})
