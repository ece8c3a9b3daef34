/* cuRAND's device API: the XORWOW, Philox and MRG32k3a generators, with the sequences that they
 * have on NVIDIA's devices, and the uniform, normal and log-normal distributions. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"

/* Normal numbers come in pairs, so each state has room for a spare one. */
typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW, curandStateXORWOW_t, curandState, curandState_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE; /* How much of the output is used up. */
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10, curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
  unsigned int s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a, curandStateMRG32k3a_t;

#if defined(__cplusplus) && defined(__CUDACC__)

#include "vxcc/mrg32k3a.h"
#include "vxcc/xorwow.h"

extern "C" __device__ void __vx_xorwow_jump(unsigned *, unsigned long long, bool);

namespace __vx {

typedef unsigned long long __count;

enum : unsigned { __weyl_step = 362437 };

__VX_DEVICE __count __join_words(unsigned __low, unsigned __high) {
  return __count(__high) << 32 | __low;
}

// The copy lets the rest of a state stay in registers.
__VX_DEVICE void __xorwow_jump(curandStateXORWOW *__state, __count __distance,
                               bool __in_subsequences) {
  if (__distance == 0)
    return;
  unsigned __words[5];
  __builtin_memcpy(__words, __state->v, sizeof __words);
  __vx_xorwow_jump(__words, __distance, __in_subsequences);
  __builtin_memcpy(__state->v, __words, sizeof __words);
}

} // namespace __vx

__VX_DEVICE unsigned int curand(curandStateXORWOW *__state) {
  __vx::__xorwow_shift(__state->v);
  __state->d += __vx::__weyl_step;
  return __state->v[4] + __state->d;
}

__VX_DEVICE void skipahead(unsigned long long __steps, curandStateXORWOW *__state) {
  __vx::__xorwow_jump(__state, __steps, false);
  __state->d += unsigned(__steps) * __vx::__weyl_step;
}

__VX_DEVICE void skipahead_sequence(unsigned long long __subsequences, curandStateXORWOW *__state) {
  __vx::__xorwow_jump(__state, __subsequences, true);
}

__VX_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                             unsigned long long __offset, curandStateXORWOW *__state) {
  const unsigned __low = (unsigned(__seed) ^ 0xAAD26B49) * 1099087573U;
  const unsigned __high = (unsigned(__seed >> 32) ^ 0xF7DCEFDD) * 2591861531U;
  *__state = {6615241 + __low + __high,
              {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high,
               5783321 + __low},
              0,
              0,
              0,
              0};
  skipahead_sequence(__subsequence, __state);
  skipahead(__offset, __state);
}

/* Philox 4x32-10, of Salmon, Moraes, Dror and Shaw. */
__VX_DEVICE uint4 curand_Philox4x32_10(uint4 __x, uint2 __key) {
#pragma unroll
  for (int __round = 0; __round < 10; ++__round) {
    const __vx::__count __first = 0xD2511F53ULL * __x.x;
    const __vx::__count __second = 0xCD9E8D57ULL * __x.z;
    __x = make_uint4(unsigned(__second >> 32) ^ __x.y ^ __key.x, unsigned(__second),
                     unsigned(__first >> 32) ^ __x.w ^ __key.y, unsigned(__first));
    __key = make_uint2(__key.x + 0x9E3779B9, __key.y + 0xBB67AE85);
  }
  return __x;
}

namespace __vx {

// The upper half of the counter is the subsequence.
__VX_DEVICE void __philox_advance(curandStatePhilox4_32_10 *__state, __count __subsequences,
                                  __count __blocks) {
  const __count __low = __join_words(__state->ctr.x, __state->ctr.y) + __blocks;
  const __count __high =
      __join_words(__state->ctr.z, __state->ctr.w) + __subsequences + (__low < __blocks);
  __state->ctr = make_uint4(__low, __low >> 32, __high, __high >> 32);
  __state->output = curand_Philox4x32_10(__state->ctr, __state->key);
}

__VX_DEVICE unsigned __word_at(uint4 __words, unsigned __index) {
  return __index == 0 ? __words.x : __index == 1 ? __words.y : __index == 2 ? __words.z : __words.w;
}

} // namespace __vx

__VX_DEVICE unsigned int curand(curandStatePhilox4_32_10 *__state) {
  const unsigned __word = __vx::__word_at(__state->output, __state->STATE);
  __state->STATE = (__state->STATE + 1) % 4;
  if (__state->STATE == 0)
    __vx::__philox_advance(__state, 0, 1);
  return __word;
}

__VX_DEVICE uint4 curand4(curandStatePhilox4_32_10 *__state) {
  const uint4 __old = __state->output;
  __vx::__philox_advance(__state, 0, 1);
  unsigned __words[4];
#pragma unroll
  for (unsigned __i = 0, __index = __state->STATE; __i < 4; ++__i, ++__index)
    __words[__i] = __vx::__word_at(__index < 4 ? __old : __state->output, __index % 4);
  return make_uint4(__words[0], __words[1], __words[2], __words[3]);
}

__VX_DEVICE void skipahead(unsigned long long __steps, curandStatePhilox4_32_10 *__state) {
  const unsigned __used = __state->STATE + __steps % 4;
  __state->STATE = __used % 4;
  __vx::__philox_advance(__state, 0, __steps / 4 + __used / 4);
}

__VX_DEVICE void skipahead_sequence(unsigned long long __subsequences,
                                    curandStatePhilox4_32_10 *__state) {
  __vx::__philox_advance(__state, __subsequences, 0);
}

__VX_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                             unsigned long long __offset, curandStatePhilox4_32_10 *__state) {
  *__state = curandStatePhilox4_32_10();
  __state->key = make_uint2(__seed, __seed >> 32);
  __state->STATE = __offset % 4;
  __vx::__philox_advance(__state, __subsequence, __offset / 4);
}

__VX_DEVICE void skipahead(unsigned long long __steps, curandStateMRG32k3a *__state) {
  __vx::__mrg_first::__jump(__state->s1, {{0, 1, 0}}, __steps);
  __vx::__mrg_second::__jump(__state->s2, {{0, 1, 0}}, __steps);
}

/* A subsequence has 2^76 steps, and a sequence 2^127. */
__VX_DEVICE void skipahead_subsequence(unsigned long long __count, curandStateMRG32k3a *__state) {
  __vx::__mrg_first::__jump(__state->s1, {{82758667U, 1871391091U, 4127413238U}}, __count);
  __vx::__mrg_second::__jump(__state->s2, {{1511326704U, 3759209742U, 1610795712U}}, __count);
}

__VX_DEVICE void skipahead_sequence(unsigned long long __count, curandStateMRG32k3a *__state) {
  __vx::__mrg_first::__jump(__state->s1, {{2427906178U, 3580155704U, 949770784U}}, __count);
  __vx::__mrg_second::__jump(__state->s2, {{1464411153U, 277697599U, 1610723613U}}, __count);
}

__VX_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                             unsigned long long __offset, curandStateMRG32k3a *__state) {
  const unsigned __halves[] = {__seed ? unsigned(__seed) ^ 0x55555555 : 1,
                               __seed ? unsigned(__seed >> 32) ^ 0xAAAAAAAA : 1};
  *__state = curandStateMRG32k3a();
#pragma unroll
  for (int __i = 0; __i < 3; ++__i) {
    __state->s1[__i] = __vx::__mrg_first::__add_product(0, __halves[__i % 2], 12345);
    __state->s2[__i] = __vx::__mrg_second::__add_product(0, __halves[1 - __i % 2], 12345);
  }
  skipahead_subsequence(__subsequence, __state);
  skipahead(__offset, __state);
}

/* A whole number from 1 to the first modulus. */
__VX_DEVICE double curand_MRG32k3a(curandStateMRG32k3a *__state) {
  const unsigned __first = __vx::__mrg_first::__step(__state->s1);
  const unsigned __second = __vx::__mrg_second::__step(__state->s2);
  return __first - __second + (__first <= __second ? unsigned(__vx::__mrg_m1) : 0);
}

__VX_DEVICE unsigned int curand(curandStateMRG32k3a *__state) {
  return static_cast<unsigned>(curand_MRG32k3a(__state) * 1.000000048662);
}

__VX_DEVICE double curand_uniform_double(curandStateMRG32k3a *__state) {
  return curand_MRG32k3a(__state) * 2.3283065498378288e-10;
}

__VX_DEVICE float curand_uniform(curandStateMRG32k3a *__state) {
  return static_cast<float>(curand_uniform_double(__state));
}

namespace __vx {

// These lie in (0, 1].
__VX_DEVICE float __uniform(unsigned __word) { return __word / 4294967296.0F + 1 / 8589934592.0F; }
__VX_DEVICE double __uniform(unsigned __low, unsigned __high) {
  return ((__low ^ __count(__high) << 21) + 0.5) / double(1ULL << 53);
}

// Box and Muller's transform.
__VX_DEVICE float2 __normal_pair(float __u, float __v) {
  const float __radius = sqrtf(-2 * logf(__u));
  return make_float2(__radius * sinpif(2 * __v), __radius * cospif(2 * __v));
}
__VX_DEVICE double2 __normal_pair(double __u, double __v) {
  const double __radius = sqrt(-2 * log(__u));
  return make_double2(__radius * sinpi(2 * __v), __radius * cospi(2 * __v));
}

template <class _State> __VX_DEVICE double __finest_uniform(_State *__state) {
  const unsigned __low = curand(__state);
  return __uniform(__low, curand(__state));
}
__VX_DEVICE double __finest_uniform(curandStateMRG32k3a *__state) {
  return curand_uniform_double(__state);
}

} // namespace __vx

template <class _State>
__VX_DEVICE void skipahead_subsequence(unsigned long long __subsequences, _State *__state) {
  skipahead_sequence(__subsequences, __state);
}

template <class _State> __VX_DEVICE float curand_uniform(_State *__state) {
  return __vx::__uniform(curand(__state));
}

__VX_DEVICE double curand_uniform_double(curandStateXORWOW *__state) {
  return __vx::__finest_uniform(__state);
}

__VX_DEVICE double curand_uniform_double(curandStatePhilox4_32_10 *__state) {
  return (curand(__state) + 1.0) / 4294967296.0;
}

template <class _State> __VX_DEVICE float2 curand_normal2(_State *__state) {
  const float __u = curand_uniform(__state);
  return __vx::__normal_pair(__u, curand_uniform(__state));
}

template <class _State> __VX_DEVICE double2 curand_normal2_double(_State *__state) {
  const double __u = __vx::__finest_uniform(__state);
  return __vx::__normal_pair(__u, __vx::__finest_uniform(__state));
}

namespace __vx {

// A spare number serves only the distribution that left it.
enum __distribution { __no_spare, __normal, __log_normal };

template <class _Real, class _Pair, class _State>
__VX_DEVICE _Real __one_of_pair(_Pair (*__draw)(_State *), _State *__state, __distribution __user,
                                int &__owner, _Real &__spare) {
  if (__owner == __user) {
    __owner = __no_spare;
    return __spare;
  }
  const _Pair __pair = __draw(__state);
  __owner = __user;
  __spare = __pair.y;
  return __pair.x;
}

template <class _State> __VX_DEVICE float __normal_float(_State *__state, __distribution __user) {
  return __one_of_pair(curand_normal2<_State>, __state, __user, __state->boxmuller_flag,
                       __state->boxmuller_extra);
}

template <class _State> __VX_DEVICE double __normal_double(_State *__state, __distribution __user) {
  return __one_of_pair(curand_normal2_double<_State>, __state, __user,
                       __state->boxmuller_flag_double, __state->boxmuller_extra_double);
}

} // namespace __vx

template <class _State> __VX_DEVICE float curand_normal(_State *__state) {
  return __vx::__normal_float(__state, __vx::__normal);
}

template <class _State> __VX_DEVICE double curand_normal_double(_State *__state) {
  return __vx::__normal_double(__state, __vx::__normal);
}

template <class _State>
__VX_DEVICE float curand_log_normal(_State *__state, float __mean, float __deviation) {
  return expf(__mean + __deviation * __vx::__normal_float(__state, __vx::__log_normal));
}

template <class _State>
__VX_DEVICE double curand_log_normal_double(_State *__state, double __mean, double __deviation) {
  return exp(__mean + __deviation * __vx::__normal_double(__state, __vx::__log_normal));
}

__VX_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10 *__state) {
  const uint4 __words = curand4(__state);
  return make_float4(__vx::__uniform(__words.x), __vx::__uniform(__words.y),
                     __vx::__uniform(__words.z), __vx::__uniform(__words.w));
}

__VX_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10 *__state) {
  const uint4 __words = curand4(__state);
  return make_double2(__vx::__uniform(__words.x, __words.y), __vx::__uniform(__words.z, __words.w));
}

__VX_DEVICE float4 curand_normal4(curandStatePhilox4_32_10 *__state) {
  const float4 __u = curand_uniform4(__state);
  const float2 __first = __vx::__normal_pair(__u.x, __u.y);
  const float2 __second = __vx::__normal_pair(__u.z, __u.w);
  return make_float4(__first.x, __first.y, __second.x, __second.y);
}

#endif
#endif
