// The elementary functions that come from libclc.

#include "runtime/device/Float.h"

#define VX_UNARY(name)                                                                             \
  double name(double);                                                                             \
  extern "C" double __nv_##name(double x) { return name(x); }                                      \
  extern "C" float __nv_##name##f(float x) { return name(double{x}); }
#define VX_BINARY(name)                                                                            \
  double name(double, double);                                                                     \
  extern "C" double __nv_##name(double x, double y) { return name(x, y); }                         \
  extern "C" float __nv_##name##f(float x, float y) { return name(double{x}, double{y}); }

VX_UNARY(sin)
VX_UNARY(cos)
VX_UNARY(tan) VX_UNARY(asin) VX_UNARY(acos) VX_UNARY(atan) VX_UNARY(sinh) VX_UNARY(cosh)
    VX_UNARY(tanh) VX_UNARY(asinh) VX_UNARY(acosh) VX_UNARY(atanh) VX_UNARY(exp) VX_UNARY(exp2)
        VX_UNARY(exp10) VX_UNARY(expm1) VX_UNARY(log) VX_UNARY(log2) VX_UNARY(log10) VX_UNARY(log1p)
            VX_UNARY(sinpi) VX_UNARY(cospi) VX_UNARY(cbrt) VX_UNARY(erf) VX_UNARY(erfc)
                VX_UNARY(tgamma) VX_UNARY(lgamma) VX_BINARY(pow) VX_BINARY(atan2) VX_BINARY(hypot)
                    VX_BINARY(fmod) VX_BINARY(remainder)
