// The basic floating-point operations in each rounding mode, under NVVM's names and libdevice's.
// Vortex has no approximate instructions, so the approximate forms round correctly too.

#include "runtime/device/Float.h"

using namespace vx::device;

namespace {

/// PTX's min.NaN and max.NaN give the NaN with all its bits set.
VX_INLINE float unlessNan(float a, float b, float result) {
  return isNan(a) || isNan(b) ? bitCast<float>(0x7FFFFFFFU) : result;
}

} // namespace

#define VX_OPERATIONS(mode, T, addName, subName, mulName, divName, rcpName, sqrtName, fmaName)     \
  T addName(T a, T b) { return add<mode>(a, b); }                                                  \
  T subName(T a, T b) { return add<mode>(a, -b); }                                                 \
  T mulName(T a, T b) { return multiply<mode>(a, b); }                                             \
  T divName(T a, T b) { return divide<mode>(a, b); }                                               \
  T rcpName(T a) { return divide<mode>(T{1}, a); }                                                 \
  T sqrtName(T a) { return squareRoot<mode>(a); }                                                  \
  T fmaName(T a, T b, T c) { return multiplyAdd<mode>(a, b, c); }

/// `in` is applied to each operand and `out` to the result.
#define VX_NVVM_SUMS(mode, T, suffix, in, out)                                                     \
  T VX_NVVM(add_##suffix)(T a, T b) { return out(in(add<mode>(in(a), in(b)))); }                   \
  T VX_NVVM(fma_##suffix)(T a, T b, T c) { return out(in(multiplyAdd<mode>(in(a), in(b), in(c)))); }
#define VX_NVVM_OPERATIONS(mode, T, suffix, in)                                                    \
  VX_NVVM_SUMS(mode, T, suffix, in, )                                                              \
  T VX_NVVM(mul_##suffix)(T a, T b) { return in(multiply<mode>(in(a), in(b))); }                   \
  T VX_NVVM(div_##suffix)(T a, T b) { return in(divide<mode>(in(a), in(b))); }                     \
  T VX_NVVM(rcp_##suffix)(T a) { return in(divide<mode>(T{1}, in(a))); }                           \
  T VX_NVVM(sqrt_##suffix)(T a) { return squareRoot<mode>(in(a)); }

#define VX_ARITHMETIC(mode, nvvm, cuda)                                                            \
  VX_OPERATIONS(mode, float, __nv_fadd_##cuda, __nv_fsub_##cuda, __nv_fmul_##cuda,                 \
                __nv_fdiv_##cuda, __nv_frcp_##cuda, __nv_fsqrt_##cuda, __nv_fmaf_##cuda)           \
  VX_OPERATIONS(mode, double, __nv_dadd_##cuda, __nv_dsub_##cuda, __nv_dmul_##cuda,                \
                __nv_ddiv_##cuda, __nv_drcp_##cuda, __nv_dsqrt_##cuda, __nv_fma_##cuda)            \
  float __nv_fmaf_ieee_##cuda(float a, float b, float c) { return multiplyAdd<mode>(a, b, c); }    \
  VX_NVVM_OPERATIONS(mode, double, nvvm##_d, )                                                     \
  VX_NVVM_OPERATIONS(mode, float, nvvm##_f, )                                                      \
  VX_NVVM_OPERATIONS(mode, float, nvvm##_ftz_f, flush)                                             \
  VX_NVVM_SUMS(mode, float, nvvm##_sat_f, , saturate)                                              \
  VX_NVVM_SUMS(mode, float, nvvm##_ftz_sat_f, flush, saturate)

#define VX_UNROUNDED(T, suffix, in)                                                                \
  T VX_NVVM(floor_##suffix)(T a) { return roundToWhole<Rounding::Down>(in(a)); }                   \
  T VX_NVVM(ceil_##suffix)(T a) { return roundToWhole<Rounding::Up>(in(a)); }                      \
  T VX_NVVM(trunc_##suffix)(T a) { return roundToWhole<Rounding::TowardZero>(in(a)); }             \
  T VX_NVVM(round_##suffix)(T a) { return roundToWhole<Rounding::Nearest>(in(a)); }                \
  T VX_NVVM(saturate_##suffix)(T a) { return saturate(in(a)); }                                    \
  T VX_NVVM(fmin_##suffix)(T a, T b) { return minNumber(in(a), in(b)); }                           \
  T VX_NVVM(fmax_##suffix)(T a, T b) { return maxNumber(in(a), in(b)); }

#define VX_SINGLE_ONLY(ftz, in)                                                                    \
  float VX_NVVM(fabs##ftz##_f32)(float a) { return abs(in(a)); }                                   \
  float VX_NVVM(fmin##ftz##_nan_f)(float a, float b) {                                             \
    return unlessNan(a, b, minNumber(in(a), in(b)));                                               \
  }                                                                                                \
  float VX_NVVM(fmax##ftz##_nan_f)(float a, float b) {                                             \
    return unlessNan(a, b, maxNumber(in(a), in(b)));                                               \
  }                                                                                                \
  float VX_NVVM(div_full##ftz)(float a, float b) { return in(in(a) / in(b)); }                     \
  float VX_NVVM(div_approx##ftz##_f)(float a, float b) {                                           \
    return in(__nv_fast_fdividef(in(a), in(b)));                                                   \
  }                                                                                                \
  float VX_NVVM(sqrt_approx##ftz##_f)(float a) { return sqrt(in(a)); }                             \
  float VX_NVVM(rsqrt_approx##ftz##_f)(float a) { return __nv_rsqrtf(in(a)); }

/// The coarsest operations on doubles see and give only the high word, and no subnormal.
static double highWord(double a) {
  const auto high = bitCast<double>(bitCast<uint64_t>(a) >> 32 << 32);
  return abs(a) < __DBL_MIN__ ? copySign(0.0, a) : high;
}

extern "C" {

float __nv_rsqrtf(float);
float __nv_fast_fdividef(float, float);

VX_FOR_ROUNDINGS(VX_ARITHMETIC)

VX_UNROUNDED(double, d, )
VX_UNROUNDED(float, f, )
VX_UNROUNDED(float, ftz_f, flush)
VX_SINGLE_ONLY(, )
VX_SINGLE_ONLY(_ftz, flush)

double VX_NVVM(fabs_f64)(double a) { return abs(a); }
float VX_NVVM(sqrt_f)(float a) { return sqrt(a); }
float VX_NVVM(rcp_approx_ftz_f)(float a) { return flush(1 / flush(a)); }
double VX_NVVM(rcp_approx_ftz_d)(double a) { return highWord(1 / highWord(a)); }
double VX_NVVM(rsqrt_approx_d)(double a) { return 1 / sqrt(a); }
double VX_NVVM(rsqrt_approx_ftz_d)(double a) { return highWord(1 / sqrt(highWord(a))); }

float __nv_saturatef(float a) { return saturate(a); }
/// CUDA documents that a divisor whose reciprocal is subnormal acts as an infinity.
float __nv_fast_fdividef(float a, float b) { return a / (abs(b) > 0x1p126F ? b * 4 : b); }
double __nv_rcp64h(double a) { return 1 / a; }
}
