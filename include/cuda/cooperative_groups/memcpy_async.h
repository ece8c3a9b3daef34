// Copies that a group shares out among its threads. Vortex copies at once, so waiting for one is
// only waiting for the other threads.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

template <class _Unit, class _Group>
__VX_DEVICE void __copy_units(const _Group &__group, void *__to, const void *__from,
                              size_t __bytes) {
  typedef _Unit __attribute__((may_alias)) _Any;
  for (size_t __i = __group.thread_rank(); __i < __bytes / sizeof(_Unit); __i += __group.size())
    static_cast<_Any *>(__to)[__i] = static_cast<const _Any *>(__from)[__i];
}

} // namespace details

// The size may also be a cuda::aligned_size_t.
template <class _Group>
__VX_DEVICE void memcpy_async(const _Group &__group, void *__restrict__ __to,
                              const void *__restrict__ __from, size_t __bytes) {
  if ((size_t(__to) | size_t(__from) | __bytes) % sizeof(unsigned) == 0)
    details::__copy_units<unsigned>(__group, __to, __from, __bytes);
  else
    details::__copy_units<char>(__group, __to, __from, __bytes);
}

// Copies as many elements as both sides have.
template <class _Group, class _Type>
__VX_DEVICE void memcpy_async(const _Group &__group, _Type *__restrict__ __to, size_t __to_count,
                              const _Type *__restrict__ __from, size_t __from_count) {
  cooperative_groups::memcpy_async(__group, __to, __from,
                                   ::min(__to_count, __from_count) * sizeof(_Type));
}

template <class _Group> __VX_DEVICE void wait(const _Group &__group) { __group.sync(); }
template <unsigned _Stages, class _Group> __VX_DEVICE void wait_prior(const _Group &__group) {
  __group.sync();
}

} // namespace cooperative_groups

#endif
