/* nvcuda::wmma: matrix products by a whole warp, over Clang's built-in functions. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__cplusplus) && defined(__CUDACC__)

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

// How elements of a type lie in memory, and in the units of a fragment's x[].
template <class _T> struct __element {
  typedef _T __unit;
  typedef _T __in_memory;
  enum { __per_unit = 1 };
  __VX_DEVICE _T __repeat(const _T &__value) { return __value; }
};

template <class _Unit, int _Bits> struct __packed {
  typedef _Unit __unit;
  typedef void __in_memory;
  enum : unsigned { __per_unit = 32 / _Bits, __mask = (1U << _Bits) - 1 };
  __VX_DEVICE _Unit __repeat(_Unit __value) { return (__value & __mask) * (~0U / __mask); }
};

template <> struct __element<precision::tf32> : __element<float> {};
template <> struct __element<experimental::precision::s4> : __packed<int, 4> {};
template <> struct __element<experimental::precision::u4> : __packed<unsigned, 4> {};
template <> struct __element<experimental::precision::b1> : __packed<unsigned, 1> {};

// Defined for each kind of fragment that exists: its registers, and its built-in functions.
template <class _Use, int _M, int _N, int _K, class _T> struct __kind;
template <int _M, int _N, int _K, class _T, class _D, class _C> struct __product;

template <class _Use, int _M, int _N, int _K, class _T, class _Layout = void>
class __align__(8) fragment {
public:
  typedef __kind<_Use, _M, _N, _K, _T> __traits;
  typedef _T element_type;
  typedef typename __element<_T>::__unit storage_element_type;
  static constexpr int num_storage_elements =
      sizeof(typename __traits::__registers) / sizeof(storage_element_type);
  static constexpr int num_elements = num_storage_elements * __element<_T>::__per_unit;

  storage_element_type x[num_storage_elements];

  // The built-in functions access arrays of registers, which must not alias x.
  __device__ __forceinline__ typename __traits::__registers __get() const {
    typename __traits::__registers __registers;
    __builtin_memcpy(&__registers, x, sizeof x);
    return __registers;
  }
  __device__ __forceinline__ void __set(const typename __traits::__registers &__registers) {
    __builtin_memcpy((void *)x, &__registers, sizeof x);
  }
};

#define __VX_KIND(use, m, n, k, T, Register, count, ...)                                           \
  template <> struct __kind<use, m, n, k, T> {                                                     \
    typedef Register __register;                                                                   \
    struct __registers {                                                                           \
      Register __r[count];                                                                         \
    };                                                                                             \
    __VA_ARGS__                                                                                    \
  };
#define __VX_LOAD(Layout, builtin, is_column_major)                                                \
  __VX_DEVICE __registers __load(const void *__matrix, unsigned __stride, Layout *) {              \
    __registers __result;                                                                          \
    builtin(__result.__r, (const __register *)__matrix, __stride, is_column_major);                \
    return __result;                                                                               \
  }
#define __VX_LOADS(builtin) __VX_LOAD(row_major, builtin, 0) __VX_LOAD(col_major, builtin, 1)
#define __VX_STORE(Layout, builtin, is_column_major)                                               \
  __VX_DEVICE void __store(void *__matrix, __registers __sums, unsigned __stride, Layout *) {      \
    builtin((__register *)__matrix, __sums.__r, __stride, is_column_major);                        \
  }

#define __VX_FACTORS(m, n, k, T, Register, na, nb, prefix, suffix)                                 \
  __VX_KIND(matrix_a, m, n, k, T, Register, na, __VX_LOADS(prefix##_ld_a##suffix))                 \
  __VX_KIND(matrix_b, m, n, k, T, Register, nb, __VX_LOADS(prefix##_ld_b##suffix))
// Elements smaller than a byte must lie along k.
#define __VX_SMALL_FACTORS(k, T, prefix)                                                           \
  __VX_KIND(matrix_a, 8, 8, k, experimental::precision::T, int, 1,                                 \
            __VX_LOAD(row_major, prefix##_ld_a_##T, 0))                                            \
  __VX_KIND(matrix_b, 8, 8, k, experimental::precision::T, int, 1,                                 \
            __VX_LOAD(col_major, prefix##_ld_b_##T, 1))
#define __VX_SUMS(m, n, k, T, Register, count, load, store)                                        \
  __VX_KIND(accumulator, m, n, k, T, Register, count,                                              \
            __VX_LOADS(load) __VX_STORE(row_major, store, 0) __VX_STORE(col_major, store, 1))

// Fragments do not depend on the layout in memory, so every product names row and column (1).
// Its variant saturates integers, or takes the and of bits.
#define __VX_PRODUCT(m, n, k, T, D, C, plain, variant)                                             \
  template <> struct __product<m, n, k, T, D, C> {                                                 \
    template <class _D, class _A, class _C>                                                        \
    __VX_DEVICE void __run(_D *__d, _A *__a, _A *__b, _C *__c, bool __is_variant) {                \
      __is_variant ? variant : plain;                                                              \
    }                                                                                              \
  };
#define __VX_FLOAT_PRODUCT(m, n, k, T, D, C, builtin)                                              \
  __VX_PRODUCT(m, n, k, T, D, C, builtin(__d, __a, __b, __c, 1, 0),                                \
               builtin(__d, __a, __b, __c, 1, 0))
#define __VX_INTEGER_PRODUCT(m, n, k, T, builtin)                                                  \
  __VX_PRODUCT(m, n, k, T, int, int, builtin(__d, __a, __b, __c, 1, 0),                            \
               builtin(__d, __a, __b, __c, 1, 1))

// The counts are the registers of A and B, for elements of 8 bits.
#define __VX_DEPTH_16(shape, m, n, na, nb)                                                         \
  __VX_FACTORS(m, n, 16, __half, int, 8, 8, __hmma_##shape, )                                      \
  __VX_FACTORS(m, n, 16, __nv_bfloat16, int, 2 * na, 2 * nb, __mma_bf16_##shape, )                 \
  __VX_FACTORS(m, n, 16, signed char, int, na, nb, __imma_##shape, _s8)                            \
  __VX_FACTORS(m, n, 16, unsigned char, int, na, nb, __imma_##shape, _u8)                          \
  __VX_SUMS(m, n, 16, __half, int, 4, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)        \
  __VX_SUMS(m, n, 16, float, float, 8, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)       \
  __VX_SUMS(m, n, 16, int, int, 8, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)               \
  __VX_FLOAT_PRODUCT(m, n, 16, __half, __half, __half, __hmma_##shape##_mma_f16f16)                \
  __VX_FLOAT_PRODUCT(m, n, 16, __half, __half, float, __hmma_##shape##_mma_f16f32)                 \
  __VX_FLOAT_PRODUCT(m, n, 16, __half, float, __half, __hmma_##shape##_mma_f32f16)                 \
  __VX_FLOAT_PRODUCT(m, n, 16, __half, float, float, __hmma_##shape##_mma_f32f32)                  \
  __VX_FLOAT_PRODUCT(m, n, 16, __nv_bfloat16, float, float, __mma_bf16_##shape##_mma_f32)          \
  __VX_INTEGER_PRODUCT(m, n, 16, signed char, __imma_##shape##_mma_s8)                             \
  __VX_INTEGER_PRODUCT(m, n, 16, unsigned char, __imma_##shape##_mma_u8)

__VX_DEPTH_16(m16n16k16, 16, 16, 2, 2)
__VX_DEPTH_16(m32n8k16, 32, 8, 4, 1)
__VX_DEPTH_16(m8n32k16, 8, 32, 1, 4)

__VX_FACTORS(16, 16, 8, precision::tf32, int, 4, 4, __mma_tf32_m16n16k8, )
__VX_SUMS(16, 16, 8, float, float, 8, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__VX_FLOAT_PRODUCT(16, 16, 8, precision::tf32, float, float, __mma_tf32_m16n16k8_mma_f32)

__VX_FACTORS(8, 8, 4, double, double, 1, 1, __dmma_m8n8k4, )
__VX_SUMS(8, 8, 4, double, double, 2, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__VX_FLOAT_PRODUCT(8, 8, 4, double, double, double, __dmma_m8n8k4_mma_f64)

__VX_SMALL_FACTORS(32, s4, __imma_m8n8k32)
__VX_SMALL_FACTORS(32, u4, __imma_m8n8k32)
__VX_SUMS(8, 8, 32, int, int, 2, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__VX_INTEGER_PRODUCT(8, 8, 32, experimental::precision::s4, __imma_m8n8k32_mma_s4)
__VX_INTEGER_PRODUCT(8, 8, 32, experimental::precision::u4, __imma_m8n8k32_mma_u4)

__VX_SMALL_FACTORS(128, b1, __bmma_m8n8k128)
__VX_SUMS(8, 8, 128, int, int, 2, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__VX_PRODUCT(8, 8, 128, experimental::precision::b1, int, int,
             __bmma_m8n8k128_mma_xor_popc_b1(__d, __a, __b, __c, 1),
             __bmma_m8n8k128_mma_and_popc_b1(__d, __a, __b, __c, 1))

#undef __VX_KIND
#undef __VX_LOAD
#undef __VX_LOADS
#undef __VX_STORE
#undef __VX_FACTORS
#undef __VX_SMALL_FACTORS
#undef __VX_SUMS
#undef __VX_PRODUCT
#undef __VX_FLOAT_PRODUCT
#undef __VX_INTEGER_PRODUCT
#undef __VX_DEPTH_16

template <class _Use, int _M, int _N, int _K, class _T, class _Layout>
__VX_DEVICE void load_matrix_sync(fragment<_Use, _M, _N, _K, _T, _Layout> &__fragment,
                                  const typename __element<_T>::__in_memory *__matrix,
                                  unsigned __stride) {
  __fragment.__set(__kind<_Use, _M, _N, _K, _T>::__load(__matrix, __stride, (_Layout *)nullptr));
}

template <int _M, int _N, int _K, class _T>
__VX_DEVICE void load_matrix_sync(fragment<accumulator, _M, _N, _K, _T> &__fragment,
                                  const typename __element<_T>::__in_memory *__matrix,
                                  unsigned __stride, layout_t __layout) {
  typedef __kind<accumulator, _M, _N, _K, _T> _Kind;
  __fragment.__set(__layout == mem_row_major
                       ? _Kind::__load(__matrix, __stride, (row_major *)nullptr)
                       : _Kind::__load(__matrix, __stride, (col_major *)nullptr));
}

template <int _M, int _N, int _K, class _T>
__VX_DEVICE void store_matrix_sync(typename __element<_T>::__in_memory *__matrix,
                                   const fragment<accumulator, _M, _N, _K, _T> &__fragment,
                                   unsigned __stride, layout_t __layout) {
  typedef __kind<accumulator, _M, _N, _K, _T> _Kind;
  if (__layout == mem_row_major)
    _Kind::__store(__matrix, __fragment.__get(), __stride, (row_major *)nullptr);
  else
    _Kind::__store(__matrix, __fragment.__get(), __stride, (col_major *)nullptr);
}

template <class _Use, int _M, int _N, int _K, class _T, class _Layout>
__VX_DEVICE void fill_fragment(fragment<_Use, _M, _N, _K, _T, _Layout> &__fragment,
                               const typename __element<_T>::__unit &__value) {
#pragma unroll
  for (int __i = 0; __i < __fragment.num_storage_elements; ++__i)
    __fragment.x[__i] = __element<_T>::__repeat(__value);
}

template <class _Product, class _D, class _A, class _B, class _C>
__VX_DEVICE void __multiply(_D &__d, const _A &__a, const _B &__b, const _C &__c,
                            bool __is_variant) {
  typename _D::__traits::__registers __result;
  auto __left = __a.__get();
  auto __right = __b.__get();
  auto __addend = __c.__get();
  _Product::__run(__result.__r, __left.__r, __right.__r, __addend.__r, __is_variant);
  __d.__set(__result);
}

// Infinities become the largest numbers, and NaN zero. Integers have saturated already.
__VX_DEVICE int __make_finite(int __x) { return __x; }
template <class _Real> __VX_DEVICE _Real __make_finite(_Real __x, _Real __largest) {
  return __x != __x ? 0 : __x > __largest ? __largest : __x < -__largest ? -__largest : __x;
}
__VX_DEVICE float __make_finite(float __x) { return __make_finite(__x, __FLT_MAX__); }
__VX_DEVICE double __make_finite(double __x) { return __make_finite(__x, __DBL_MAX__); }
__VX_DEVICE __half __make_finite(__half __x) {
  return __float2half(__make_finite(__half2float(__x), 65504.0F));
}

template <int _M, int _N, int _K, class _T, class _D, class _C, class _LayoutA, class _LayoutB>
__VX_DEVICE void mma_sync(fragment<accumulator, _M, _N, _K, _D> &__d,
                          const fragment<matrix_a, _M, _N, _K, _T, _LayoutA> &__a,
                          const fragment<matrix_b, _M, _N, _K, _T, _LayoutB> &__b,
                          const fragment<accumulator, _M, _N, _K, _C> &__c,
                          bool __saturates = false) {
  static_assert(_K != 128, "fragments of bits are multiplied by bmma_sync");
  __multiply<__product<_M, _N, _K, _T, _D, _C>>(__d, __a, __b, __c, __saturates);
  if (!__saturates)
    return;
#pragma unroll
  for (int __i = 0; __i < __d.num_elements; ++__i)
    __d.x[__i] = __make_finite(__d.x[__i]);
}

__VX_DEVICE void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &__d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &__a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &__b,
          const fragment<accumulator, 8, 8, 128, int> &__c,
          experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  __multiply<__product<8, 8, 128, experimental::precision::b1, int, int>>(
      __d, __a, __b, __c, __operation == experimental::bmmaBitOpAND);
}

__VX_DEVICE float __float_to_tf32(float __x) {
  return __builtin_bit_cast(float, __nvvm_f2tf32_rna(__x));
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
