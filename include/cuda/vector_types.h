/* CUDA's vector types, from char1 to double4, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* Calls FAMILY(name, element type) for each family of vectors. */
#define __VX_FOR_NARROW_VECTORS(FAMILY)                                                            \
  FAMILY(char, signed char)                                                                        \
  FAMILY(uchar, unsigned char)                                                                     \
  FAMILY(short, short)                                                                             \
  FAMILY(ushort, unsigned short)                                                                   \
  FAMILY(int, int)                                                                                 \
  FAMILY(uint, unsigned int)                                                                       \
  FAMILY(float, float)
#define __VX_FOR_WIDE_VECTORS(FAMILY)                                                              \
  FAMILY(long, long)                                                                               \
  FAMILY(ulong, unsigned long)                                                                     \
  FAMILY(longlong, long long)                                                                      \
  FAMILY(ulonglong, unsigned long long)                                                            \
  FAMILY(double, double)

#define __VX_VECTOR(name, alignment, ...)                                                          \
  typedef struct __align__(alignment) name {                                                       \
    __VA_ARGS__;                                                                                   \
  } name;

#define __VX_VECTORS(name, T)                                                                      \
  __VX_VECTOR(name##1, sizeof(T), T x)                                                             \
  __VX_VECTOR(name##2, 2 * sizeof(T), T x, y)                                                      \
  __VX_VECTOR(name##3, sizeof(T), T x, y, z)                                                       \
  __VX_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)

/* CUDA 13 spells out the alignment of the 32-byte vectors. */
#define __VX_ALIGNED_VECTORS(name, T)                                                              \
  __VX_VECTOR(name##4_16a, 16, T x, y, z, w)                                                       \
  __VX_VECTOR(name##4_32a, 32, T x, y, z, w)

__VX_FOR_NARROW_VECTORS(__VX_VECTORS)
__VX_FOR_WIDE_VECTORS(__VX_VECTORS)
__VX_FOR_WIDE_VECTORS(__VX_ALIGNED_VECTORS)

#undef __VX_ALIGNED_VECTORS
#undef __VX_VECTORS
#undef __VX_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __VX_CONSTEXPR constexpr
#else
#define __VX_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __VX_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1,
                                          unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __VX_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
  __host__ __device__ operator uint3() const {
    const uint3 __v = {x, y, z};
    return __v;
  }
#endif
#endif
} dim3;

#endif
