// Address spaces, and the loads and stores with cache hints. Vortex takes no hints, so what is left
// of each is whether it must see, or be seen by, other blocks.
#pragma once

#include "../vector_types.h"

#include <stddef.h>

__VX_DEVICE unsigned __isGlobal(const void *__pointer) { return __nvvm_isspacep_global(__pointer); }
__VX_DEVICE unsigned __isShared(const void *__pointer) { return __nvvm_isspacep_shared(__pointer); }
__VX_DEVICE unsigned __isConstant(const void *__pointer) {
  return __nvvm_isspacep_const(__pointer);
}
__VX_DEVICE unsigned __isLocal(const void *__pointer) { return __nvvm_isspacep_local(__pointer); }
__VX_DEVICE unsigned __isGridConstant(const void *__pointer) {
  unsigned __is;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(__is)
      : "l"(__pointer));
  return __is;
}

#define __VX_ADDRESS_SPACE(name, number)                                                           \
  __VX_DEVICE size_t __cvta_generic_to_##name(const void *__pointer) {                             \
    return (size_t)(const void __attribute__((address_space(number))) *)__pointer;                 \
  }                                                                                                \
  __VX_DEVICE void *__cvta_##name##_to_generic(size_t __address) {                                 \
    return (void *)(void __attribute__((address_space(number))) *)__address;                       \
  }

__VX_ADDRESS_SPACE(global, 1)
__VX_ADDRESS_SPACE(shared, 3)

#define __VX_SMALL_ADDRESS_SPACE(name, space)                                                      \
  __VX_DEVICE size_t __cvta_generic_to_##name(const void *__pointer) {                             \
    size_t __address;                                                                              \
    asm("cvta.to." space ".u64 %0, %1;" : "=l"(__address) : "l"(__pointer));                       \
    return __address;                                                                              \
  }                                                                                                \
  __VX_DEVICE void *__cvta_##name##_to_generic(size_t __address) {                                 \
    void *__pointer;                                                                               \
    asm("cvta." space ".u64 %0, %1;" : "=l"(__pointer) : "l"(__address));                          \
    return __pointer;                                                                              \
  }

__VX_SMALL_ADDRESS_SPACE(constant, "const")
__VX_SMALL_ADDRESS_SPACE(local, "local")

#undef __VX_SMALL_ADDRESS_SPACE
#undef __VX_ADDRESS_SPACE

// CuTe declares this one itself, with C linkage.
extern "C" __device__ inline unsigned __nvvm_get_smem_pointer(void *__pointer) {
  return (unsigned)__cvta_generic_to_shared(__pointer);
}

namespace __vx {

// As the type of a parameter, this also keeps the argument out of deduction.
template <class _Type> struct __unqualified {
  typedef __remove_cv(_Type) __type;
};

template <size_t _Bytes> struct __word_of {
  typedef unsigned __int128 __type;
};
template <> struct __word_of<8> {
  typedef unsigned long long __type;
};
template <> struct __word_of<1> {
  typedef unsigned char __type;
};
template <> struct __word_of<2> {
  typedef unsigned short __type;
};
template <> struct __word_of<4> {
  typedef unsigned __type;
};

// A value as the widest words that its alignment allows, since a struct cannot be read as volatile.
template <class _Type> struct __words {
  typedef typename __word_of<alignof(_Type)>::__type __attribute__((may_alias)) __word;
  enum { __count = sizeof(_Type) / sizeof(__word) };
  __word __at[__count];
};

template <class _Type> __VX_DEVICE _Type __load_volatile(const _Type *__address) {
  typedef __words<_Type> _Words;
  _Words __value;
#pragma unroll
  for (int __i = 0; __i < _Words::__count; ++__i)
    __value.__at[__i] = ((const volatile typename _Words::__word *)__address)[__i];
  return __builtin_bit_cast(_Type, __value);
}

template <class _Type> __VX_DEVICE void __store_volatile(_Type *__address, _Type __value) {
  typedef __words<_Type> _Words;
  const _Words __bits = __builtin_bit_cast(_Words, __value);
#pragma unroll
  for (int __i = 0; __i < _Words::__count; ++__i)
    ((volatile typename _Words::__word *)__address)[__i] = __bits.__at[__i];
}

} // namespace __vx

// The trailing parameter pack makes each less special than a program's own template of that name.
#define __VX_LOAD(name, value)                                                                     \
  template <class _Type, class... _None>                                                           \
  __VX_DEVICE _Type name(const _Type *__address, _None...) {                                       \
    return value;                                                                                  \
  }
#define __VX_STORE(name, statement)                                                                \
  template <class _Type>                                                                           \
  __VX_DEVICE void name(_Type *__address, typename __vx::__unqualified<_Type>::__type __value) {   \
    statement;                                                                                     \
  }

__VX_LOAD(__ldg, *__address)
__VX_LOAD(__ldca, *__address)
__VX_LOAD(__ldcs, *__address)
__VX_LOAD(__ldlu, *__address)
__VX_LOAD(__ldcg, __vx::__load_volatile(__address))
__VX_LOAD(__ldcv, __vx::__load_volatile(__address))
__VX_STORE(__stwb, *__address = __value)
__VX_STORE(__stcs, *__address = __value)
__VX_STORE(__stcg, __vx::__store_volatile(__address, __value))
__VX_STORE(__stwt, __vx::__store_volatile(__address, __value))

#undef __VX_LOAD
#undef __VX_STORE

// For cuda::annotated_ptr. An access property is a hint for a cache that Vortex does not have.
__VX_DEVICE void *__nv_associate_access_property(const void *__pointer, unsigned long long) {
  return const_cast<void *>(__pointer);
}
