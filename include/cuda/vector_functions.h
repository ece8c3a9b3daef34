/* The make_ functions of the vector types. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __VX_MAKE(type, parameters, ...)                                                           \
  __VX_HOST_DEVICE type make_##type parameters {                                                   \
    const type __v = {__VA_ARGS__};                                                                \
    return __v;                                                                                    \
  }
#define __VX_MAKE4(type, T) __VX_MAKE(type, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __VX_MAKERS(name, T)                                                                       \
  __VX_MAKE(name##1, (T __x), __x)                                                                 \
  __VX_MAKE(name##2, (T __x, T __y), __x, __y)                                                     \
  __VX_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z)                                         \
  __VX_MAKE4(name##4, T)
#define __VX_ALIGNED_MAKERS(name, T) __VX_MAKE4(name##4_16a, T) __VX_MAKE4(name##4_32a, T)

__VX_FOR_NARROW_VECTORS(__VX_MAKERS)
__VX_FOR_WIDE_VECTORS(__VX_MAKERS)
__VX_FOR_WIDE_VECTORS(__VX_ALIGNED_MAKERS)

#undef __VX_ALIGNED_MAKERS
#undef __VX_MAKERS
#undef __VX_MAKE4
#undef __VX_MAKE

#endif
