// Conversions between float, double and the integers, under NVVM's names and libdevice's.

#include "runtime/device/Float.h"

using namespace vx::device;

namespace {

/// PTX's cvt saturates like RISC-V's. But NaN gives 0 from float to 32 bits, and otherwise the
/// integer with only its top bit set.
template <class Integer, Rounding kMode, class From> VX_INLINE Integer convert(From x) {
  constexpr bool kBothNarrow = sizeof(Integer) == 4 && sizeof(From) == 4;
  constexpr Integer kForNan = kBothNarrow ? 0 : uint64_t{1} << (8 * sizeof(Integer) - 1);
  const Integer converted = toInteger<Integer, kMode>(x);
  return isNan(x) ? kForNan : converted;
}

VX_INLINE double fromHalves(uint32_t high, uint32_t low) {
  return bitCast<double>(uint64_t{high} << 32 | low);
}

} // namespace

#define VX_INTEGER_CONVERSIONS(mode, nvvm, cuda, Integer, nvvmType, cudaType)                      \
  Integer __nv_float2##cudaType##_##cuda(float x) { return convert<Integer, mode>(x); }            \
  Integer __nv_double2##cudaType##_##cuda(double x) { return convert<Integer, mode>(x); }          \
  float __nv_##cudaType##2float_##cuda(Integer n) { return fromInteger<float, mode>(n); }          \
  double __nv_##cudaType##2double_##cuda(Integer n) { return fromInteger<double, mode>(n); }       \
  Integer VX_NVVM(f2##nvvmType##_##nvvm)(float x) { return convert<Integer, mode>(x); }            \
  Integer VX_NVVM(f2##nvvmType##_##nvvm##_ftz)(float x) {                                          \
    return convert<Integer, mode>(flush(x));                                                       \
  }                                                                                                \
  Integer VX_NVVM(d2##nvvmType##_##nvvm)(double x) { return convert<Integer, mode>(x); }           \
  float VX_NVVM(nvvmType##2f_##nvvm)(Integer n) { return fromInteger<float, mode>(n); }            \
  double VX_NVVM(nvvmType##2d_##nvvm)(Integer n) { return fromInteger<double, mode>(n); }

#define VX_CONVERSIONS(mode, nvvm, cuda)                                                           \
  VX_INTEGER_CONVERSIONS(mode, nvvm, cuda, int32_t, i, int)                                        \
  VX_INTEGER_CONVERSIONS(mode, nvvm, cuda, uint32_t, ui, uint)                                     \
  VX_INTEGER_CONVERSIONS(mode, nvvm, cuda, int64_t, ll, ll)                                        \
  VX_INTEGER_CONVERSIONS(mode, nvvm, cuda, uint64_t, ull, ull)                                     \
  float __nv_double2float_##cuda(double x) { return narrow<float, mode>(x); }                      \
  float VX_NVVM(d2f_##nvvm)(double x) { return narrow<float, mode>(x); }                           \
  float VX_NVVM(d2f_##nvvm##_ftz)(double x) { return flush(narrow<float, mode>(x)); }

extern "C" {

VX_FOR_ROUNDINGS(VX_CONVERSIONS)

int32_t __nv_float_as_int(float x) { return bitCast<int32_t>(x); }
uint32_t __nv_float_as_uint(float x) { return bitCast<uint32_t>(x); }
float __nv_int_as_float(int32_t bits) { return bitCast<float>(bits); }
float __nv_uint_as_float(uint32_t bits) { return bitCast<float>(bits); }
int64_t __nv_double_as_longlong(double x) { return bitCast<int64_t>(x); }
double __nv_longlong_as_double(int64_t bits) { return bitCast<double>(bits); }

uint32_t __nv_double2hiint(double x) { return bitCast<uint64_t>(x) >> 32; }
uint32_t __nv_double2loint(double x) { return bitCast<uint64_t>(x); }
double __nv_hiloint2double(uint32_t high, uint32_t low) { return fromHalves(high, low); }
uint32_t VX_NVVM(d2i_hi)(double x) { return __nv_double2hiint(x); }
uint32_t VX_NVVM(d2i_lo)(double x) { return __nv_double2loint(x); }
double VX_NVVM(lohi_i2d)(uint32_t low, uint32_t high) { return fromHalves(high, low); }
}
