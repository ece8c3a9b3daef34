// The part of the C library that device code may call, and the standard headers that nvcc makes
// visible in every .cu file.
#pragma once

#include "../host_defines.h"

#include <__clang_cuda_math_forward_declares.h>
#include <stddef.h>

extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void *__nv_aligned_device_malloc(size_t __bytes, size_t __alignment)
    __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ __no_return__ void __assertfail(const char *__condition, const char *__file,
                                           unsigned __line, const char *__function,
                                           size_t __char_size);

// What the C library's assert expands to.
__VX_DEVICE __no_return__ void __assert_fail(const char *__condition, const char *__file,
                                             unsigned __line, const char *__function) {
  __assertfail(__condition, __file, __line, __function, sizeof(char));
}
}

#ifdef __CUDACC_RTC__
#include "freestanding.h"
#else
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

// Clang's <new> has the other forms.
#ifdef __cpp_aligned_new
#define __VX_ALIGNED_NEW(brackets)                                                                 \
  __device__ inline void *operator new brackets(size_t __bytes, std::align_val_t __alignment) {    \
    return __nv_aligned_device_malloc(__bytes, size_t(__alignment));                               \
  }                                                                                                \
  __device__ inline void operator delete brackets(void *__block, std::align_val_t) noexcept {      \
    free(__block);                                                                                 \
  }                                                                                                \
  __device__ inline void operator delete brackets(void *__block, size_t,                           \
                                                  std::align_val_t) noexcept {                     \
    free(__block);                                                                                 \
  }

__VX_ALIGNED_NEW()
__VX_ALIGNED_NEW([])

#undef __VX_ALIGNED_NEW
#endif
