// NVVM's atomics with a scope. On Vortex every atomic has the scope of the system.

#include "runtime/device/Library.h"

namespace {

template <class T, class Next> VX_INLINE T update(T *address, Next next) {
  T old = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(address, &old, next(old), false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
  return old;
}

} // namespace

#define VX_FETCH(name, T, builtin)                                                                 \
  T VX_NVVM(atomic_##name##_p0)(T * address, T value) {                                            \
    return builtin(address, value, __ATOMIC_RELAXED);                                              \
  }
#define VX_WRAP(name, next)                                                                        \
  uint32_t VX_NVVM(atomic_##name##_i32_p0)(uint32_t *address, uint32_t limit) {                    \
    return update(address, [=](uint32_t old) { return next; });                                    \
  }

#define VX_INTEGER_ATOMICS(suffix, T)                                                              \
  VX_FETCH(add_gen_i_##suffix, T, __atomic_fetch_add)                                              \
  VX_FETCH(and_gen_i_##suffix, T, __atomic_fetch_and)                                              \
  VX_FETCH(or_gen_i_##suffix, T, __atomic_fetch_or)                                                \
  VX_FETCH(xor_gen_i_##suffix, T, __atomic_fetch_xor)                                              \
  VX_FETCH(min_gen_i_##suffix, T, __atomic_fetch_min)                                              \
  VX_FETCH(max_gen_i_##suffix, T, __atomic_fetch_max)                                              \
  VX_FETCH(exch_gen_i_##suffix, T, __atomic_exchange_n)                                            \
  T VX_NVVM(atomic_cas_gen_i_##suffix##_p0)(T * address, T expected, T value) {                    \
    return __sync_val_compare_and_swap(address, expected, value);                                  \
  }

#define VX_ATOMICS(scope)                                                                          \
  VX_INTEGER_ATOMICS(scope##_i16, int16_t)                                                         \
  VX_INTEGER_ATOMICS(scope##_i32, int32_t)                                                         \
  VX_INTEGER_ATOMICS(scope##_i64, int64_t)                                                         \
  VX_FETCH(add_gen_f_##scope##_f32, float, __atomic_fetch_add)                                     \
  VX_FETCH(add_gen_f_##scope##_f64, double, __atomic_fetch_add)                                    \
  VX_WRAP(inc_gen_i_##scope, old >= limit ? 0 : old + 1)                                           \
  VX_WRAP(dec_gen_i_##scope, old == 0 || old > limit ? limit : old - 1)

extern "C" {
VX_ATOMICS(cta)
VX_ATOMICS(sys)
}
