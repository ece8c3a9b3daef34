// Work on all lanes at once, in whatever vector instructions this copy is being compiled for.
//
// The headers in this folder are compiled once for each kind of host, by a file that names a
// namespace for them in VX_HOST.
#pragma once

#include "isa/model/Semantics.h"
#include "simx/engine/Warp.h"

#include <cstring>

namespace vx::simx::VX_HOST {

template <class T> using Vector [[clang::ext_vector_type(kLanes)]] = T;

/// The one lane loop. With `function` inlined it becomes vector code.
template <class T, class Function> VX_ALWAYS_INLINE Lanes<T> mapLanes(Function function) {
  Lanes<T> result;
  for (unsigned lane = 0; lane < kLanes; ++lane) [[clang::always_inline]]
    result[lane] = function(lane);
  return result;
}

template <class T> VX_ALWAYS_INLINE Vector<T> asVector(const Lanes<T> &lanes) {
  return __builtin_bit_cast(Vector<T>, lanes);
}

/// The lanes in which a comparison of vectors holds.
template <class Comparison> VX_ALWAYS_INLINE LaneMask lanesWhere(Comparison holds) {
  return __builtin_bit_cast(LaneMask, __builtin_convertvector(holds, Vector<bool>));
}

template <class Comparison> VX_ALWAYS_INLINE bool holdsForAll(LaneMask mask, Comparison holds) {
  return (mask & ~lanesWhere(holds)) == 0;
}

template <class T>
VX_ALWAYS_INLINE Lanes<T> select(LaneMask mask, const Lanes<T> &inside, const Lanes<T> &outside) {
  return __builtin_bit_cast(Lanes<T>, __builtin_bit_cast(Vector<bool>, mask) ? asVector(inside)
                                                                             : asVector(outside));
}

/// Consecutive values. It touches no memory for lanes outside `mask`, which read as zero.
template <class T> VX_ALWAYS_INLINE Lanes<T> loadLanes(const void *from, LaneMask mask) {
  Lanes<T> values;
  if (mask == kAllLanes) {
    std::memcpy(&values, from, sizeof values);
    return values;
  }
  const Vector<T> vector = __builtin_masked_load(__builtin_bit_cast(Vector<bool>, mask),
                                                 static_cast<const T *>(from), Vector<T>{});
  return __builtin_bit_cast(Lanes<T>, vector);
}

template <class T>
VX_ALWAYS_INLINE void storeLanes(void *to, const Lanes<T> &values, LaneMask mask) {
  if (mask == kAllLanes)
    std::memcpy(to, &values, sizeof values);
  else
    __builtin_masked_store(__builtin_bit_cast(Vector<bool>, mask), asVector(values),
                           static_cast<T *>(to));
}

} // namespace vx::simx::VX_HOST
