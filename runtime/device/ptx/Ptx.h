// What the functions behind inline PTX share. passes/ptx calls them by name, with the instruction's
// sources and then its ModifierBits.
#pragma once

#include "passes/ptx/ModifierBits.h"
#include "runtime/device/Library.h"

/// Always inlined, so that the modifiers fold away.
#define VX_PTX(Result, name) extern "C" [[gnu::always_inline]] Result __vx_ptx_##name

namespace vx::device {

using Modifiers = uint32_t;

// PTX's accesses have no type, so these may alias anything.
template <class T> VX_INLINE T loadAt(const void *array, uint64_t index) {
  using Element [[gnu::may_alias]] = T;
  return static_cast<const Element *>(array)[index];
}

template <class T> VX_INLINE void storeAt(void *array, uint64_t index, T value) {
  using Element [[gnu::may_alias]] = T;
  static_cast<Element *>(array)[index] = value;
}

/// An odd address, at which the next access faults, if this one is not aligned to `bytes`. The
/// compiler has a better check for the accesses that it knows to be vectors.
template <class Address> VX_INLINE Address requireAlignment(Address address, uint32_t bytes) {
  return address | (address % bytes != 0);
}

template <class T> VX_INLINE T *requireAlignment(T *pointer, uint32_t bytes) {
  return reinterpret_cast<T *>(requireAlignment(reinterpret_cast<uint64_t>(pointer), bytes));
}

} // namespace vx::device
