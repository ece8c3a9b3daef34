/* CUDA's qualifiers. In a plain C or C++ file they vanish, so headers can be shared with one. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __location__(place) __attribute__((place))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* The section tells vxcc which variables the host and all devices share. */
#define __managed__ __attribute__((device, section("vx.managed")))
#else
#define __location__(place)
#define __launch_bounds__(...)
#define __managed__
#endif

#ifndef __host__
#define __host__ __location__(host)
#endif
#ifndef __device__
#define __device__ __location__(device)
#endif
#define __global__ __location__(global)
#define __shared__ __location__(shared)
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
/* Clang alone would not tell these from the const variables in global memory. */
#define __constant__ __attribute__((constant, annotate("vx.constant")))
#else
#define __constant__ __location__(constant)
#endif
#define __grid_constant__ __location__(grid_constant)

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __inline_hint__ __inline__
#define __no_return__ __attribute__((noreturn))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* A Vortex thread always has the same registers. */
#define __maxnreg__(count)

#define __device_builtin__
#define __cudart_builtin__
#define CUDARTAPI
#define CUDARTAPI_CDECL

/* How these headers define their functions. */
#define __VX_DEVICE static __device__ __forceinline__
#define __VX_HOST_DEVICE static __host__ __device__ __forceinline__

#endif
