// The atomic functions. Every atomic on Vortex has the scope of the system, so the _block and
// _system forms are the same as the plain one.
//
// CUDA promises only relaxed order, but programs that build locks and flags from integer atomics
// count on the compiler not moving their other accesses across one. The strongest order says so,
// and for those costs no instruction.
#pragma once

#include "device_memory.h"

// Calls DEFINE(name, ...) for the name of each scope.
#define __VX_FOR_SCOPES(DEFINE, name, ...)                                                         \
  DEFINE(name, __VA_ARGS__) DEFINE(name##_block, __VA_ARGS__) DEFINE(name##_system, __VA_ARGS__)

#define __VX_FETCH(name, T, builtin)                                                               \
  __VX_DEVICE T name(T *__address, T __value) {                                                    \
    return builtin(__address, __value, __ATOMIC_SEQ_CST);                                          \
  }
#define __VX_ATOMIC(name, T, builtin) __VX_FOR_SCOPES(__VX_FETCH, name, T, builtin)
#define __VX_INTEGER_ATOMIC(name, builtin)                                                         \
  __VX_ATOMIC(name, int, builtin)                                                                  \
  __VX_ATOMIC(name, unsigned, builtin)                                                             \
  __VX_ATOMIC(name, unsigned long long, builtin)
#define __VX_SIGNED_ATOMIC(name, builtin)                                                          \
  __VX_INTEGER_ATOMIC(name, builtin) __VX_ATOMIC(name, long long, builtin)

__VX_INTEGER_ATOMIC(atomicAdd, __atomic_fetch_add)
__VX_INTEGER_ATOMIC(atomicExch, __atomic_exchange_n)
__VX_SIGNED_ATOMIC(atomicMin, __atomic_fetch_min)
__VX_SIGNED_ATOMIC(atomicMax, __atomic_fetch_max)
__VX_SIGNED_ATOMIC(atomicAnd, __atomic_fetch_and)
__VX_SIGNED_ATOMIC(atomicOr, __atomic_fetch_or)
__VX_SIGNED_ATOMIC(atomicXor, __atomic_fetch_xor)
__VX_ATOMIC(atomicSub, int, __atomic_fetch_sub)
__VX_ATOMIC(atomicSub, unsigned, __atomic_fetch_sub)

// A template gives way to the atomicAdd that a program defines for older GPUs.
#define __VX_REAL_ADD(name, T)                                                                     \
  template <int = 0> __VX_DEVICE T name(T *__address, T __value) {                                 \
    return __atomic_fetch_add(__address, __value, __ATOMIC_RELAXED);                               \
  }
__VX_FOR_SCOPES(__VX_REAL_ADD, atomicAdd, float)
__VX_FOR_SCOPES(__VX_REAL_ADD, atomicAdd, double)

#define __VX_EXCHANGE(name, T)                                                                     \
  __VX_DEVICE T name(T *__address, T __value) {                                                    \
    T __old;                                                                                       \
    __atomic_exchange(__address, &__value, &__old, __ATOMIC_SEQ_CST);                              \
    return __old;                                                                                  \
  }
__VX_FOR_SCOPES(__VX_EXCHANGE, atomicExch, float)

#define __VX_WRAP(name, builtin)                                                                   \
  __VX_DEVICE unsigned name(unsigned *__address, unsigned __limit) {                               \
    return builtin(__address, __limit);                                                            \
  }
__VX_FOR_SCOPES(__VX_WRAP, atomicInc, __nvvm_atom_inc_gen_ui)
__VX_FOR_SCOPES(__VX_WRAP, atomicDec, __nvvm_atom_dec_gen_ui)

#define __VX_COMPARE_AND_SWAP(name, T)                                                             \
  __VX_DEVICE T name(T *__address, T __expected, T __value) {                                      \
    return __sync_val_compare_and_swap(__address, __expected, __value);                            \
  }
__VX_FOR_SCOPES(__VX_COMPARE_AND_SWAP, atomicCAS, int)
__VX_FOR_SCOPES(__VX_COMPARE_AND_SWAP, atomicCAS, unsigned)
__VX_FOR_SCOPES(__VX_COMPARE_AND_SWAP, atomicCAS, unsigned short)
__VX_FOR_SCOPES(__VX_COMPARE_AND_SWAP, atomicCAS, unsigned long long)

#undef __VX_COMPARE_AND_SWAP
#undef __VX_WRAP
#undef __VX_EXCHANGE
#undef __VX_REAL_ADD
#undef __VX_SIGNED_ATOMIC
#undef __VX_INTEGER_ATOMIC
#undef __VX_ATOMIC
#undef __VX_FETCH
#undef __VX_FOR_SCOPES

// The atomics of CUDA 12.8, which take an order and a scope.
enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// The address alone decides the type.
#define __VX_VALUE typename __vx::__unqualified<_Type>::__type
#define __VX_ORDERED(Result, name, ...)                                                            \
  template <class _Type>                                                                           \
  __VX_DEVICE Result __nv_atomic_##name(_Type *__address, __VA_ARGS__, int = 0)
#define __VX_UPDATE(name)                                                                          \
  __VX_ORDERED(_Type, fetch_##name, __VX_VALUE __value, int __order) {                             \
    return __atomic_fetch_##name(__address, __value, __order);                                     \
  }                                                                                                \
  __VX_ORDERED(void, name, __VX_VALUE __value, int __order) {                                      \
    __atomic_fetch_##name(__address, __value, __order);                                            \
  }

__VX_UPDATE(add)
__VX_UPDATE(sub)
__VX_UPDATE(and)
__VX_UPDATE(or)
__VX_UPDATE(xor)
__VX_UPDATE(min)
__VX_UPDATE(max)

__VX_ORDERED(void, load, __VX_VALUE *__result, int __order) {
  __atomic_load(__address, __result, __order);
}
__VX_ORDERED(void, store, __VX_VALUE *__value, int __order) {
  __atomic_store(__address, __value, __order);
}
__VX_ORDERED(void, exchange, __VX_VALUE *__value, __VX_VALUE *__result, int __order) {
  __atomic_exchange(__address, __value, __result, __order);
}
__VX_ORDERED(bool, compare_exchange, __VX_VALUE *__expected, __VX_VALUE *__value, bool, int __order,
             int __failure_order) {
  return __atomic_compare_exchange(__address, __expected, __value, false, __order, __failure_order);
}

__VX_ORDERED(__VX_VALUE, load_n, int __order) {
  __VX_VALUE __result;
  __atomic_load(__address, &__result, __order);
  return __result;
}
__VX_ORDERED(void, store_n, __VX_VALUE __value, int __order) {
  __atomic_store(__address, &__value, __order);
}
__VX_ORDERED(__VX_VALUE, exchange_n, __VX_VALUE __value, int __order) {
  __atomic_exchange(__address, &__value, &__value, __order);
  return __value;
}
__VX_ORDERED(bool, compare_exchange_n, __VX_VALUE *__expected, __VX_VALUE __value, bool,
             int __order, int __failure_order) {
  return __atomic_compare_exchange(__address, __expected, &__value, false, __order,
                                   __failure_order);
}

__VX_DEVICE void __nv_atomic_thread_fence(int __order, int = 0) { __atomic_thread_fence(__order); }

#undef __VX_UPDATE
#undef __VX_ORDERED
#undef __VX_VALUE
