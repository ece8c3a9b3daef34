// Reading textures, and reading and writing surfaces, in kernels. Every function that returns a T
// also has a form that stores it through its first parameter.
#pragma once

#include <surface_types.h>
#include <texture_types.h>

namespace __vx {
typedef unsigned __channels __attribute__((ext_vector_type(4)));
typedef float __gradient __attribute__((ext_vector_type(4)));
} // namespace __vx

extern "C" {
#define __VX_LOOKUP __device__ __attribute__((pure))
__VX_LOOKUP __vx::__channels __vx_texture_fetch(const void *, int __index);
__VX_LOOKUP __vx::__channels __vx_texture_2d(const void *, float, float, unsigned __layer);
__VX_LOOKUP __vx::__channels __vx_texture_3d(const void *, float, float, float);
__VX_LOOKUP __vx::__channels __vx_texture_cube(const void *, float, float, float, unsigned __layer);
__VX_LOOKUP __vx::__channels __vx_texture_gather(const void *, float, float, unsigned __channel);
__VX_LOOKUP int __vx_texture_level_at(const void *, float);
__VX_LOOKUP int __vx_texture_level_for(const void *, __vx::__gradient, __vx::__gradient,
                                       bool __isCube);
__VX_LOOKUP const void *__vx_texture_level(const void *, int __level, bool __isUpper);
__VX_LOOKUP __vx::__channels __vx_texture_blend(__vx::__channels, __vx::__channels, int __level);
__VX_LOOKUP void *__vx_surface_address(const void *, int, int, int, int __size, bool __clamps);
#undef __VX_LOOKUP
}

namespace __vx {

// Each of these stores the channels in one of the types that a lookup can return.
__VX_DEVICE void __assign(float &__to, __channels __from) {
  __to = __builtin_bit_cast(float, (unsigned)__from.x);
}
#define __VX_SCALAR_TEXEL(_Scalar)                                                                 \
  __VX_DEVICE void __assign(_Scalar &__to, __channels __from) { __to = (_Scalar)__from.x; }
__VX_SCALAR_TEXEL(char)
__VX_SCALAR_TEXEL(signed char)
__VX_SCALAR_TEXEL(unsigned char)
__VX_SCALAR_TEXEL(short)
__VX_SCALAR_TEXEL(unsigned short)
__VX_SCALAR_TEXEL(int)
__VX_SCALAR_TEXEL(unsigned int)
#undef __VX_SCALAR_TEXEL

#define __VX_VECTOR_TEXELS(_Name)                                                                  \
  __VX_DEVICE void __assign(_Name##1 & __to, __channels __from) { __assign(__to.x, __from); }      \
  __VX_DEVICE void __assign(_Name##2 & __to, __channels __from) {                                  \
    __assign(__to.x, __from);                                                                      \
    __assign(__to.y, __from.yyyy);                                                                 \
  }                                                                                                \
  __VX_DEVICE void __assign(_Name##4 & __to, __channels __from) {                                  \
    __assign(__to.x, __from);                                                                      \
    __assign(__to.y, __from.yyyy);                                                                 \
    __assign(__to.z, __from.zzzz);                                                                 \
    __assign(__to.w, __from.wwww);                                                                 \
  }
__VX_VECTOR_TEXELS(char)
__VX_VECTOR_TEXELS(uchar)
__VX_VECTOR_TEXELS(short)
__VX_VECTOR_TEXELS(ushort)
__VX_VECTOR_TEXELS(int)
__VX_VECTOR_TEXELS(uint)
__VX_VECTOR_TEXELS(float)
#undef __VX_VECTOR_TEXELS

__VX_DEVICE __gradient __widen(float __from) { return __gradient{__from, 0, 0, 0}; }
__VX_DEVICE __gradient __widen(float2 __from) { return __gradient{__from.x, __from.y, 0, 0}; }
__VX_DEVICE __gradient __widen(float4 __from) {
  return __gradient{__from.x, __from.y, __from.z, 0};
}

// How far a step in direction moves on the face of a cube.
__VX_DEVICE float __cube_scale(float __x, float __y, float __z) {
  return 0.5f / __builtin_fmaxf(__builtin_fabsf(__x),
                                __builtin_fmaxf(__builtin_fabsf(__y), __builtin_fabsf(__z)));
}

// Outside the surface, cudaBoundaryModeTrap goes on to use the null pointer, and so faults.
template <class _Tp>
__VX_DEVICE _Tp *__surface_cell(cudaSurfaceObject_t __surface, int __x, int __y, int __z,
                                cudaSurfaceBoundaryMode __mode) {
  return (_Tp *)__vx_surface_address((const void *)__surface, __x, __y, __z, sizeof(_Tp),
                                     __mode == cudaBoundaryModeClamp);
}

} // namespace __vx

#define __VX_LIST(...) __VA_ARGS__

// The parameters and the arguments are those after the object, in parentheses.
#define __VX_TEXTURE_FUNCTION(_Name, _Parameters, _Lookup, _Arguments)                             \
  template <class _Tp>                                                                             \
  __VX_DEVICE void _Name(_Tp *__result, cudaTextureObject_t __texture, __VX_LIST _Parameters) {    \
    __vx::__assign(*__result, _Lookup((const void *)__texture, __VX_LIST _Arguments));             \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __VX_DEVICE _Tp _Name(cudaTextureObject_t __texture, __VX_LIST _Parameters) {                    \
    _Tp __result;                                                                                  \
    __vx::__assign(__result, _Lookup((const void *)__texture, __VX_LIST _Arguments));              \
    return __result;                                                                               \
  }

// Defines __texel, from the one or two levels of detail around _Level.
#define __VX_READ_LEVELS(_Level, _Lookup, _Arguments)                                              \
  const void *__object = (const void *)__texture;                                                  \
  const int __level = _Level;                                                                      \
  __vx::__channels __texel =                                                                       \
      _Lookup(__vx_texture_level(__object, __level, false), __VX_LIST _Arguments);                 \
  if (const void *__upper = __vx_texture_level(__object, __level, true))                           \
  __texel = __vx_texture_blend(__texel, _Lookup(__upper, __VX_LIST _Arguments), __level)

#define __VX_LEVEL_FUNCTION(_Name, _Parameters, _Level, _Lookup, _Arguments)                       \
  template <class _Tp>                                                                             \
  __VX_DEVICE void _Name(_Tp *__result, cudaTextureObject_t __texture, __VX_LIST _Parameters) {    \
    __VX_READ_LEVELS(_Level, _Lookup, _Arguments);                                                 \
    __vx::__assign(*__result, __texel);                                                            \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __VX_DEVICE _Tp _Name(cudaTextureObject_t __texture, __VX_LIST _Parameters) {                    \
    __VX_READ_LEVELS(_Level, _Lookup, _Arguments);                                                 \
    _Tp __result;                                                                                  \
    __vx::__assign(__result, __texel);                                                             \
    return __result;                                                                               \
  }

#define __VX_FLAT_LEVEL                                                                            \
  __vx_texture_level_for(__object, __vx::__widen(__dx), __vx::__widen(__dy), false)
#define __VX_CUBE_LEVEL                                                                            \
  __vx_texture_level_for(__object, __vx::__widen(__dx) * __vx::__cube_scale(__x, __y, __z),        \
                         __vx::__widen(__dy) * __vx::__cube_scale(__x, __y, __z), true)

#define __VX_TEXTURE_FUNCTIONS(_Name, _Gradient, _GradientLevel, _Parameters, _Lookup, _Arguments) \
  __VX_TEXTURE_FUNCTION(_Name, _Parameters, _Lookup, _Arguments)                                   \
  __VX_LEVEL_FUNCTION(_Name##Lod, (__VX_LIST _Parameters, float __lod),                            \
                      __vx_texture_level_at(__object, __lod), _Lookup, _Arguments)                 \
  __VX_LEVEL_FUNCTION(_Name##Grad, (__VX_LIST _Parameters, _Gradient __dx, _Gradient __dy),        \
                      _GradientLevel, _Lookup, _Arguments)

#define __VX_SURFACE_FUNCTIONS(_Name, _Parameters, _Position)                                      \
  template <class _Tp>                                                                             \
  __VX_DEVICE void _Name##read(_Tp *__result, cudaSurfaceObject_t __surface,                       \
                               __VX_LIST _Parameters,                                              \
                               cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {            \
    const _Tp *__cell = __vx::__surface_cell<_Tp>(__surface, __VX_LIST _Position, __mode);         \
    *__result = __mode == cudaBoundaryModeZero && !__cell ? _Tp() : *__cell;                       \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __VX_DEVICE _Tp _Name##read(cudaSurfaceObject_t __surface, __VX_LIST _Parameters,                \
                              cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {             \
    const _Tp *__cell = __vx::__surface_cell<_Tp>(__surface, __VX_LIST _Position, __mode);         \
    return __mode == cudaBoundaryModeZero && !__cell ? _Tp() : *__cell;                            \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __VX_DEVICE void _Name##write(_Tp __value, cudaSurfaceObject_t __surface, __VX_LIST _Parameters, \
                                cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {           \
    _Tp *__cell = __vx::__surface_cell<_Tp>(__surface, __VX_LIST _Position, __mode);               \
    if (__mode != cudaBoundaryModeZero || __cell)                                                  \
      *__cell = __value;                                                                           \
  }

// clang-format off
__VX_TEXTURE_FUNCTION(tex1Dfetch, (int __x), __vx_texture_fetch, (__x))
__VX_TEXTURE_FUNCTION(tex2Dgather, (float __x, float __y, int __channel = 0),
                      __vx_texture_gather, (__x, __y, __channel))
__VX_TEXTURE_FUNCTIONS(tex1D, float, __VX_FLAT_LEVEL, (float __x),
                       __vx_texture_2d, (__x, 0, 0))
__VX_TEXTURE_FUNCTIONS(tex2D, float2, __VX_FLAT_LEVEL, (float __x, float __y),
                       __vx_texture_2d, (__x, __y, 0))
__VX_TEXTURE_FUNCTIONS(tex3D, float4, __VX_FLAT_LEVEL, (float __x, float __y, float __z),
                       __vx_texture_3d, (__x, __y, __z))
__VX_TEXTURE_FUNCTIONS(tex1DLayered, float, __VX_FLAT_LEVEL, (float __x, int __layer),
                       __vx_texture_2d, (__x, 0, __layer))
__VX_TEXTURE_FUNCTIONS(tex2DLayered, float2, __VX_FLAT_LEVEL, (float __x, float __y, int __layer),
                       __vx_texture_2d, (__x, __y, __layer))
__VX_TEXTURE_FUNCTIONS(texCubemap, float4, __VX_CUBE_LEVEL, (float __x, float __y, float __z),
                       __vx_texture_cube, (__x, __y, __z, 0))
__VX_TEXTURE_FUNCTIONS(texCubemapLayered, float4, __VX_CUBE_LEVEL,
                       (float __x, float __y, float __z, int __layer),
                       __vx_texture_cube, (__x, __y, __z, __layer))

__VX_SURFACE_FUNCTIONS(surf1D, (int __x), (__x, 0, 0))
__VX_SURFACE_FUNCTIONS(surf2D, (int __x, int __y), (__x, __y, 0))
__VX_SURFACE_FUNCTIONS(surf3D, (int __x, int __y, int __z), (__x, __y, __z))
__VX_SURFACE_FUNCTIONS(surf1DLayered, (int __x, int __layer), (__x, 0, __layer))
__VX_SURFACE_FUNCTIONS(surf2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer))
__VX_SURFACE_FUNCTIONS(surfCubemap, (int __x, int __y, int __face), (__x, __y, __face))
__VX_SURFACE_FUNCTIONS(surfCubemapLayered, (int __x, int __y, int __face), (__x, __y, __face))
// clang-format on

#undef __VX_SURFACE_FUNCTIONS
#undef __VX_TEXTURE_FUNCTIONS
#undef __VX_CUBE_LEVEL
#undef __VX_FLAT_LEVEL
#undef __VX_LEVEL_FUNCTION
#undef __VX_READ_LEVELS
#undef __VX_TEXTURE_FUNCTION
#undef __VX_LIST
