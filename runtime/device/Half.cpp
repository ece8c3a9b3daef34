// NVVM's intrinsics on half, bfloat16 and tf32. Values are passed as their bits, and a pair of them
// as one word. The arithmetic is that of cuda_fp16.h and cuda_bf16.h.

#include "include/cuda/vxcc/small_float.h"
#include "runtime/device/Float.h"

using namespace vx::device;

extern "C" float __nv_exp2f(float);

namespace {

using Half = __vx::__binary16;
using Brain = __vx::__brain16;

template <class Format> VX_INLINE uint16_t plain(uint16_t x) { return x; }
template <class Format> VX_INLINE uint16_t flushed(uint16_t x) {
  return (x & Format::__infinity) == 0 ? x & Format::__sign : x;
}
template <class Format> VX_INLINE uint16_t saturated(uint16_t x) { return Format::__saturate(x); }
template <class Format> VX_INLINE uint16_t rectified(uint16_t x) { return Format::__rectify(x); }

VX_INLINE uint32_t pack(uint16_t high, uint16_t low) { return uint32_t{high} << 16 | low; }

template <class Operation, class... Words>
VX_INLINE uint32_t onPairs(Operation operation, Words... words) {
  return pack(operation(words >> 16 ...), operation(words...));
}

template <class Format> VX_INLINE uint16_t towardZero(float x) {
  return Format::__round(x, __vx::__toward_zero);
}
template <class Format> VX_INLINE uint16_t nearest(float x) { return Format::__from_float(x); }

/// tf32 is a float whose low 13 bits are zero. Halfway cases go away from zero.
VX_INLINE uint32_t toTf32(float x) {
  constexpr uint32_t kDropped = (1U << 13) - 1;
  const auto bits = bitCast<uint32_t>(x);
  return (isNan(x) ? bits : bits + kDropped / 2 + 1) & ~kDropped;
}

} // namespace

#define VX_UNARY(name, result)                                                                     \
  uint16_t VX_NVVM(name)(uint16_t a) { return result; }
#define VX_UNARY_PAIR(name, single)                                                                \
  uint32_t VX_NVVM(name)(uint32_t a) { return onPairs(VX_NVVM(single), a); }

#define VX_FMA(name, Format, in, out)                                                              \
  uint16_t VX_NVVM(name)(uint16_t a, uint16_t b, uint16_t c) {                                     \
    return out<Format>(in<Format>(Format::__fma(in<Format>(a), in<Format>(b), in<Format>(c))));    \
  }                                                                                                \
  uint32_t VX_NVVM(name##x2)(uint32_t a, uint32_t b, uint32_t c) {                                 \
    return onPairs(VX_NVVM(name), a, b, c);                                                        \
  }

#define VX_EXTREME(name, Format, in, operation)                                                    \
  uint16_t VX_NVVM(name)(uint16_t a, uint16_t b) {                                                 \
    return Format::operation(in<Format>(a), in<Format>(b));                                        \
  }                                                                                                \
  uint32_t VX_NVVM(name##x2)(uint32_t a, uint32_t b) { return onPairs(VX_NVVM(name), a, b); }

#define VX_ARITHMETIC(type, Format, ftz, in)                                                       \
  VX_FMA(fma_rn##ftz##_##type, Format, in, plain)                                                  \
  VX_FMA(fma_rn##ftz##_sat_##type, Format, in, saturated)                                          \
  VX_FMA(fma_rn##ftz##_relu_##type, Format, in, rectified)                                         \
  VX_EXTREME(fmin##ftz##_##type, Format, in, __min)                                                \
  VX_EXTREME(fmax##ftz##_##type, Format, in, __max)                                                \
  VX_EXTREME(fmin##ftz##_nan_##type, Format, in, __min_nan)                                        \
  VX_EXTREME(fmax##ftz##_nan_##type, Format, in, __max_nan)                                        \
  VX_UNARY(fabs##ftz##_##type, in<Format>(a) & ~Format::__sign)                                    \
  VX_UNARY_PAIR(fabs##ftz##_v2##type, fabs##ftz##_##type)                                          \
  VX_UNARY(ex2_approx##ftz##_##type,                                                               \
           in<Format>(nearest<Format>(__nv_exp2f(Format::__to_float(a)))))                         \
  VX_UNARY_PAIR(ex2_approx##ftz##_v2##type, ex2_approx##ftz##_##type)

#define VX_CONVERSION(type, Format, suffix, round, out)                                            \
  uint16_t VX_NVVM(f2##type##_##suffix)(float x) { return out<Format>(round<Format>(x)); }         \
  uint32_t VX_NVVM(ff2##type##x2_##suffix)(float high, float low) {                                \
    return pack(VX_NVVM(f2##type##_##suffix)(high), VX_NVVM(f2##type##_##suffix)(low));            \
  }

#define VX_TYPE(type, Format)                                                                      \
  VX_ARITHMETIC(type, Format, , plain)                                                             \
  VX_ARITHMETIC(type, Format, _ftz, flushed)                                                       \
  VX_CONVERSION(type, Format, rn, nearest, plain)                                                  \
  VX_CONVERSION(type, Format, rz, towardZero, plain)                                               \
  VX_CONVERSION(type, Format, rn_relu, nearest, rectified)                                         \
  VX_CONVERSION(type, Format, rz_relu, towardZero, rectified)

extern "C" {

VX_TYPE(f16, Half)
VX_TYPE(bf16, Brain)

VX_UNARY(neg_bf16, a ^ Brain::__sign)
VX_UNARY_PAIR(neg_bf16x2, neg_bf16)
VX_UNARY(bf2h_rn, nearest<Half>(Brain::__to_float(a)))
VX_UNARY(bf2h_rn_ftz, nearest<Half>(Brain::__to_float(a)))

uint16_t VX_NVVM(f2h_rn)(float x) { return nearest<Half>(x); }
uint16_t VX_NVVM(f2h_rn_ftz)(float x) { return nearest<Half>(x); }
uint32_t VX_NVVM(f2tf32_rna)(float x) { return toTf32(x); }

uint16_t __nv_float2half_rn(float x) { return nearest<Half>(x); }
float __nv_half2float(uint16_t x) { return Half::__to_float(x); }

// The code generator calls these, since Vortex has no bfloat16 instructions.
__bf16 __truncsfbf2(float x) { return bitCast<__bf16>(nearest<Brain>(x)); }
__bf16 __truncdfbf2(double x) { return bitCast<__bf16>(Brain::__from_double(x)); }

// And these, for a target without Zfhmin.
float __extendhfsf2(_Float16 x) { return Half::__widen(bitCast<uint16_t>(x)); }
_Float16 __truncsfhf2(float x) { return bitCast<_Float16>(Half::__round(x, __vx::__to_nearest)); }
_Float16 __truncdfhf2(double x) { return bitCast<_Float16>(Half::__round(x, __vx::__to_nearest)); }
}
