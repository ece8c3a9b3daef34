// The types that a tensor's elements can have, and how they map to C++'s.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

struct __half;
struct __nv_bfloat16;
struct float2;
struct double2;

namespace vx::ops {

/// The order is that of vxops_dtype.
enum class DType : int32_t {
  None,
  Bool,
  UInt8,
  Int8,
  Int16,
  Int32,
  Int64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,
  Complex128
};

/// PyTorch's name, such as "float32".
const char *nameOf(DType dtype);
size_t sizeOf(DType dtype);

class DTypeSet {
public:
  constexpr DTypeSet(DType dtype) : bits(1U << static_cast<int>(dtype)) {}
  constexpr bool contains(DType dtype) const { return bits & DTypeSet(dtype).bits; }

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b);

private:
  uint32_t bits;
};

constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) {
  a.bits |= b.bits;
  return a;
}
constexpr DTypeSet operator|(DType a, DType b) { return DTypeSet(a) | DTypeSet(b); }

inline constexpr DTypeSet kIntegers =
    DType::UInt8 | DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64;
inline constexpr DTypeSet kFloats =
    DType::Float16 | DType::BFloat16 | DType::Float32 | DType::Float64;
inline constexpr DTypeSet kComplexes = DType::Complex64 | DType::Complex128;
inline constexpr DTypeSet kReals = kIntegers | kFloats;
inline constexpr DTypeSet kNumbers = kReals | kComplexes;
inline constexpr DTypeSet kAllDTypes = DType::Bool | kNumbers;

/// The dtype of a complex dtype's parts; any other dtype itself.
constexpr DType realPartOf(DType dtype) {
  if (!kComplexes.contains(dtype))
    return dtype;
  return dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
}

/// float32 for a 16-bit float; any other dtype itself.
constexpr DType widened(DType dtype) {
  return dtype == DType::Float16 || dtype == DType::BFloat16 ? DType::Float32 : dtype;
}

/// The dtype of a C++ type, or None.
template <class T, class = void> inline constexpr DType kDTypeOf = DType::None;
template <> inline constexpr DType kDTypeOf<bool> = DType::Bool;
template <> inline constexpr DType kDTypeOf<uint8_t> = DType::UInt8;
template <> inline constexpr DType kDTypeOf<int8_t> = DType::Int8;
template <> inline constexpr DType kDTypeOf<int16_t> = DType::Int16;
template <> inline constexpr DType kDTypeOf<int32_t> = DType::Int32;
template <> inline constexpr DType kDTypeOf<long> = DType::Int64;
template <> inline constexpr DType kDTypeOf<long long> = DType::Int64;
template <> inline constexpr DType kDTypeOf<__half> = DType::Float16;
template <> inline constexpr DType kDTypeOf<__nv_bfloat16> = DType::BFloat16;
template <> inline constexpr DType kDTypeOf<float> = DType::Float32;
template <> inline constexpr DType kDTypeOf<double> = DType::Float64;
template <> inline constexpr DType kDTypeOf<float2> = DType::Complex64;
template <> inline constexpr DType kDTypeOf<double2> = DType::Complex128;

/// std::complex, thrust::complex and their like.
template <template <class> class Complex>
inline constexpr DType kDTypeOf<Complex<float>, decltype(void(Complex<float>().imag()))> =
    DType::Complex64;
template <template <class> class Complex>
inline constexpr DType kDTypeOf<Complex<double>, decltype(void(Complex<double>().imag()))> =
    DType::Complex128;

} // namespace vx::ops
