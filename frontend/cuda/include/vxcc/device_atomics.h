// The atomic functions. Every atomic on Vortex has the scope of the system, so the _block and
// _system forms are the same as the plain one.
//
// CUDA promises only relaxed order, but programs count on the compiler not moving their other
// accesses across an atomic. The strongest order says so, and costs no instruction.
#pragma once

#include "../host_defines.h"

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
__VX_ATOMIC(atomicAdd, float, __atomic_fetch_add)

// A template gives way to the atomicAdd(double *, double) that older programs define themselves.
#define __VX_REPLACEABLE_FETCH(name, T, builtin) template <int = 0> __VX_FETCH(name, T, builtin)
__VX_FOR_SCOPES(__VX_REPLACEABLE_FETCH, atomicAdd, double, __atomic_fetch_add)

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
#undef __VX_REPLACEABLE_FETCH
#undef __VX_SIGNED_ATOMIC
#undef __VX_INTEGER_ATOMIC
#undef __VX_ATOMIC
#undef __VX_FETCH
#undef __VX_FOR_SCOPES
