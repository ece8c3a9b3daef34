/* Complex numbers as float2 and double2, for C and C++. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_functions.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix of the functions' names. */
#define __VX_COMPLEX(Complex, T, f)                                                                \
  __VX_HOST_DEVICE Complex make_##Complex(T __real_part, T __imaginary_part) {                     \
    return make_##T##2(__real_part, __imaginary_part);                                             \
  }                                                                                                \
  __VX_HOST_DEVICE T cuCreal##f(Complex __a) { return __a.x; }                                     \
  __VX_HOST_DEVICE T cuCimag##f(Complex __a) { return __a.y; }                                     \
  __VX_HOST_DEVICE T cuCabs##f(Complex __a) { return hypot##f(__a.x, __a.y); }                     \
  __VX_HOST_DEVICE Complex cuConj##f(Complex __a) { return make_##Complex(__a.x, -__a.y); }        \
  __VX_HOST_DEVICE Complex cuCadd##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                           \
  }                                                                                                \
  __VX_HOST_DEVICE Complex cuCsub##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                           \
  }                                                                                                \
  __VX_HOST_DEVICE Complex cuCmul##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);           \
  }                                                                                                \
  __VX_HOST_DEVICE Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {                      \
    return make_##Complex(__a.x * __b.x + __c.x - __a.y * __b.y,                                   \
                          __a.x * __b.y + __c.y + __a.y * __b.x);                                  \
  }                                                                                                \
  /* Both are scaled first, so that the divisor's square stays in range. */                        \
  __VX_HOST_DEVICE Complex cuCdiv##f(Complex __a, Complex __b) {                                   \
    const T __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y));                                       \
    const Complex __top = make_##Complex(__a.x * __scale, __a.y * __scale);                        \
    const Complex __bottom = make_##Complex(__b.x * __scale, __b.y * __scale);                     \
    const Complex __product = cuCmul##f(__top, cuConj##f(__bottom));                               \
    const T __square = __bottom.x * __bottom.x + __bottom.y * __bottom.y;                          \
    return make_##Complex(__product.x / __square, __product.y / __square);                         \
  }

__VX_COMPLEX(cuFloatComplex, float, f)
__VX_COMPLEX(cuDoubleComplex, double, )

#undef __VX_COMPLEX

__VX_HOST_DEVICE cuComplex make_cuComplex(float __real_part, float __imaginary_part) {
  return make_cuFloatComplex(__real_part, __imaginary_part);
}
__VX_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return make_cuDoubleComplex(__a.x, __a.y);
}
__VX_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_cuFloatComplex((float)__a.x, (float)__a.y);
}

#endif
