/* What the host API headers share. They serve C as well as C++. */
#ifndef __VXCC_API_DEFINES_H__
#define __VXCC_API_DEFINES_H__

#include <stddef.h>

#ifndef CUDARTAPI
#define CUDARTAPI
#endif
#ifndef CUDART_CB
#define CUDART_CB
#endif

#ifdef __cplusplus
#define __VX_DEFAULT(value) = value
#else
#define __VX_DEFAULT(value)
#endif

/* A function that can use the default stream has a second entry point, for which that is the
 * calling thread's own stream. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __VX_STREAM_ENTRY(name) __asm__(#name "_ptsz")
#else
#define __VX_STREAM_ENTRY(name)
#endif

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif

#endif
