// The warp functions: shuffles, votes, matches and reductions.
#pragma once

#include "device_variables.h"

__VX_DEVICE void __syncwarp(unsigned __mask = 0xffffffff) { __nvvm_bar_warp_sync(__mask); }
__VX_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

__VX_DEVICE int __all_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_all_sync(__mask, __vote);
}
__VX_DEVICE int __any_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_any_sync(__mask, __vote);
}
__VX_DEVICE int __uni_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_uni_sync(__mask, __vote);
}
__VX_DEVICE unsigned __ballot_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_ballot_sync(__mask, __vote);
}

// Calls DEFINE(type, bits, ...) for each type that the warp functions take.
#define __VX_FOR_WARP_TYPES(DEFINE, ...)                                                           \
  DEFINE(int, 32, __VA_ARGS__)                                                                     \
  DEFINE(unsigned, 32, __VA_ARGS__)                                                                \
  DEFINE(float, 32, __VA_ARGS__)                                                                   \
  DEFINE(long, 64, __VA_ARGS__)                                                                    \
  DEFINE(unsigned long, 64, __VA_ARGS__)                                                           \
  DEFINE(long long, 64, __VA_ARGS__)                                                               \
  DEFINE(unsigned long long, 64, __VA_ARGS__)                                                      \
  DEFINE(double, 64, __VA_ARGS__)

// Returns __value with each of its words replaced by `shuffled`, an expression of __word.
#define __VX_SHUFFLE_WORDS32(T, shuffled)                                                          \
  const int __word = __builtin_bit_cast(int, __value);                                             \
  return __builtin_bit_cast(T, shuffled)
#define __VX_SHUFFLE_WORDS64(T, shuffled)                                                          \
  int2 __words = __builtin_bit_cast(int2, __value);                                                \
  int __word = __words.x;                                                                          \
  __words.x = shuffled;                                                                            \
  __word = __words.y;                                                                              \
  __words.y = shuffled;                                                                            \
  return __builtin_bit_cast(T, __words)

// The retired forms without _sync are templates, which give way to a program's own definitions.
#define __VX_SHUFFLE(T, bits, name, mode, Lane, clamp)                                             \
  __VX_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = warpSize) {     \
    const int __segments = (warpSize - __width) << 8 | clamp;                                      \
    __VX_SHUFFLE_WORDS##bits(T,                                                                    \
                             __nvvm_shfl_sync_##mode##_i32(__mask, __word, __lane, __segments));   \
  }                                                                                                \
  template <int = 0> __VX_DEVICE T name(T __value, Lane __lane, int __width = warpSize) {          \
    const int __segments = (warpSize - __width) << 8 | clamp;                                      \
    __VX_SHUFFLE_WORDS##bits(T, __nvvm_shfl_##mode##_i32(__word, __lane, __segments));             \
  }

__VX_FOR_WARP_TYPES(__VX_SHUFFLE, __shfl, idx, int, 31)
__VX_FOR_WARP_TYPES(__VX_SHUFFLE, __shfl_up, up, unsigned, 0)
__VX_FOR_WARP_TYPES(__VX_SHUFFLE, __shfl_down, down, unsigned, 31)
__VX_FOR_WARP_TYPES(__VX_SHUFFLE, __shfl_xor, bfly, int, 31)

#define __VX_MATCH(T, bits, prefix)                                                                \
  __VX_DEVICE unsigned prefix##_any_sync(unsigned __mask, T __value) {                             \
    return __nvvm_match_any_sync_i##bits(__mask,                                                   \
                                         __builtin_bit_cast(__INT##bits##_TYPE__, __value));       \
  }                                                                                                \
  __VX_DEVICE unsigned prefix##_all_sync(unsigned __mask, T __value, int *__agree) {               \
    return __nvvm_match_all_sync_i##bits##p(                                                       \
        __mask, __builtin_bit_cast(__INT##bits##_TYPE__, __value), __agree);                       \
  }

__VX_FOR_WARP_TYPES(__VX_MATCH, __match)

#define __VX_REDUCE(name, T, operation)                                                            \
  __VX_DEVICE T __reduce_##name##_sync(unsigned __mask, T __value) {                               \
    return __nvvm_redux_sync_##operation(__value, __mask);                                         \
  }

__VX_REDUCE(add, int, add)
__VX_REDUCE(min, int, min)
__VX_REDUCE(max, int, max)
__VX_REDUCE(add, unsigned, add)
__VX_REDUCE(min, unsigned, umin)
__VX_REDUCE(max, unsigned, umax)
__VX_REDUCE(and, unsigned, and)
__VX_REDUCE(or, unsigned, or)
__VX_REDUCE(xor, unsigned, xor)

#undef __VX_REDUCE
#undef __VX_MATCH
#undef __VX_SHUFFLE
#undef __VX_SHUFFLE_WORDS64
#undef __VX_SHUFFLE_WORDS32
#undef __VX_FOR_WARP_TYPES
