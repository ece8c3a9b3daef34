// Work on all lanes at once, in whatever vector instructions this copy is being compiled for.
//
// The headers in this folder are compiled once for each kind of host, by a file that names a
// namespace for them in VX_HOST.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/model/Semantics.h"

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

/// The lanes for which `predicate` holds. `T` is the type that it compares.
template <class T, class Predicate> VX_ALWAYS_INLINE LaneMask lanesWhere(Predicate predicate) {
  const Lanes<T> answers = mapLanes<T>([&](unsigned lane) { return predicate(lane) ? ~T{0} : 0; });
  const auto vector = __builtin_bit_cast(Vector<std::make_signed_t<T>>, answers);
  return __builtin_bit_cast(LaneMask, __builtin_convertvector(vector < 0, Vector<bool>));
}

/// Whether `predicate` holds for all lanes in `mask`.
template <class T, class Predicate>
VX_ALWAYS_INLINE bool holdsForAll(LaneMask mask, Predicate predicate) {
  return (mask & ~lanesWhere<T>(predicate)) == 0;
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
    __builtin_masked_store(__builtin_bit_cast(Vector<bool>, mask),
                           __builtin_bit_cast(Vector<T>, values), static_cast<T *>(to));
}

} // namespace vx::simx::VX_HOST
