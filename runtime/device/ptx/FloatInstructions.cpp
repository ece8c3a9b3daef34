// PTX's floating-point arithmetic with all its modifiers. The approximate forms are as exact as the
// maths library, but for the limits of range and width that PTX gives them.

#include "runtime/device/ptx/Formats.h"

using namespace vx;
using namespace vx::device;

extern "C" {
float __nv_exp2f(float);
float __nv_tanhf(float);
float __nv_rsqrtf(float);
float __nv_fast_fdividef(float, float);
double VX_NVVM(rcp_approx_ftz_d)(double);
double VX_NVVM(rsqrt_approx_ftz_d)(double);
}

namespace {

/// `operation` takes the rounding mode as its template argument.
template <class Format, class Operation, class... Sources>
VX_INLINE auto compute(Modifiers modifiers, Operation operation, Sources... sources) {
  const auto result = withRounding(modifiers, [&]<Rounding kMode> {
    return operation.template operator()<kMode>(Format::read(sources, modifiers)...);
  });
  return Format::write(result, modifiers);
}

/// ftz flushes what would be subnormal if it were rounded with all of a float's digits. Only a
/// product can round up to a normal number from there, and twice that product shows whether it did.
template <class T> VX_INLINE T flushTiny(T result, T doubled, Modifiers modifiers) {
  const bool isTiny = (modifiers & ptx::kFlush) && abs(doubled) < 2 * __FLT_MIN__;
  return isTiny ? copySign(T{0}, result) : result;
}

VX_INLINE bool isApproximate(Modifiers modifiers) { return modifiers & ptx::kApproximate; }

/// NVIDIA's NaN has all its bits set.
template <class T> VX_INLINE T unlessNan(T a, T b, T result, Modifiers modifiers) {
  const bool hasNan = (modifiers & ptx::kPropagateNan) && (isNan(a) || isNan(b));
  return hasNan ? bitCast<float>(0x7FFFFFFFU) : result;
}

} // namespace

// `result` is an expression of x, y and z, and of kMode.
#define VX_UNARY(name, type, result)                                                               \
  VX_PTX(format::type::Stored, name##_##type)(format::type::Stored a, Modifiers modifiers) {       \
    return compute<format::type>(modifiers, [&]<Rounding kMode>(auto x) { return result; }, a);    \
  }
#define VX_BINARY(name, type, result)                                                              \
  VX_PTX(format::type::Stored, name##_##type)(format::type::Stored a, format::type::Stored b,      \
                                              Modifiers modifiers) {                               \
    return compute<format::type>(                                                                  \
        modifiers, [&]<Rounding kMode>(auto x, auto y) { return result; }, a, b);                  \
  }

#define VX_ANY_FORMAT(type)                                                                        \
  VX_BINARY(add, type, add<kMode>(x, y))                                                           \
  VX_BINARY(sub, type, add<kMode>(x, -y))                                                          \
  VX_BINARY(mul, type, flushTiny(multiply<kMode>(x, y), multiply<kMode>(2 * x, y), modifiers))     \
  VX_BINARY(min, type, unlessNan(x, y, minNumber(x, y), modifiers))                                \
  VX_BINARY(max, type, unlessNan(x, y, maxNumber(x, y), modifiers))                                \
  VX_UNARY(abs, type, abs(x))

#define VX_UP_TO_SINGLE(type)                                                                      \
  VX_UNARY(ex2, type, __nv_exp2f(x))                                                               \
  VX_UNARY(tanh, type, __nv_tanhf(x))                                                              \
  VX_PTX(float, comparable_##type)(format::type::Stored a, Modifiers modifiers) {                  \
    return format::type::read(a, modifiers);                                                       \
  }

#define VX_SMALL_FORMAT(type)                                                                      \
  VX_ANY_FORMAT(type)                                                                              \
  VX_UP_TO_SINGLE(type)                                                                            \
  VX_UNARY(neg, type, isNan(x) ? kNan<float> : -x)                                                 \
  VX_PTX(uint16_t, fma_##type)(uint16_t a, uint16_t b, uint16_t c, Modifiers modifiers) {          \
    return format::type::fma(a, b, c, modifiers);                                                  \
  }

#define VX_NATIVE_FORMAT(type, T)                                                                  \
  VX_ANY_FORMAT(type)                                                                              \
  VX_UNARY(neg, type, -x)                                                                          \
  VX_UNARY(sqrt, type, squareRoot<kMode>(x))                                                       \
  VX_PTX(T, fma_##type)(T a, T b, T c, Modifiers modifiers) {                                      \
    const auto fused = [&]<Rounding kMode>(T x, T y, T z) {                                        \
      return flushTiny(multiplyAdd<kMode>(x, y, z), multiplyAdd<kMode>(2 * x, y, 2 * z),           \
                       modifiers);                                                                 \
    };                                                                                             \
    return compute<format::type>(modifiers, fused, a, b, c);                                       \
  }

VX_SMALL_FORMAT(f16)
VX_SMALL_FORMAT(bf16)
VX_NATIVE_FORMAT(f32, float)
VX_NATIVE_FORMAT(f64, double)
VX_UP_TO_SINGLE(f32)
VX_UNARY(rsqrt, f32, __nv_rsqrtf(x))
VX_UNARY(rsqrt, f64, (modifiers & ptx::kFlush) ? VX_NVVM(rsqrt_approx_ftz_d)(x) : 1 / sqrt(x))
VX_BINARY(div, f32, isApproximate(modifiers) ? __nv_fast_fdividef(x, y) : divide<kMode>(x, y))
VX_BINARY(div, f64, divide<kMode>(x, y))
VX_UNARY(rcp, f32, divide<kMode>(1.0F, x))
VX_UNARY(rcp, f64, isApproximate(modifiers) ? VX_NVVM(rcp_approx_ftz_d)(x) : divide<kMode>(1.0, x))
