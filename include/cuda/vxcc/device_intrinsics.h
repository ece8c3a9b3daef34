// The intrinsics that Clang's __clang_cuda_device_functions.h lacks.
#pragma once

#include "../vector_types.h"

// These NVVM intrinsics have no builtin in Clang, so they are called by their library names.
extern "C" {
__device__ int __vx_nvvm_idp4a_s_s(int, int, int);
__device__ unsigned __vx_nvvm_idp4a_u_u(unsigned, unsigned, unsigned);
__device__ int __vx_nvvm_idp2a_s_s(int, int, bool, int);
__device__ unsigned __vx_nvvm_idp2a_u_u(unsigned, unsigned, bool, unsigned);
}

#define __VX_DOT_PRODUCT(name, Word, Left, Right, ...)                                             \
  __VX_DEVICE Word name(Word __a, Word __b, Word __sum) { return __VA_ARGS__; }                    \
  __VX_DEVICE Word name(Left __a, Right __b, Word __sum) {                                         \
    return name(__builtin_bit_cast(Word, __a), __builtin_bit_cast(Word, __b), __sum);              \
  }

__VX_DOT_PRODUCT(__dp4a, int, char4, char4, __vx_nvvm_idp4a_s_s(__a, __b, __sum))
__VX_DOT_PRODUCT(__dp4a, unsigned, uchar4, uchar4, __vx_nvvm_idp4a_u_u(__a, __b, __sum))
__VX_DOT_PRODUCT(__dp2a_lo, int, short2, char4, __vx_nvvm_idp2a_s_s(__a, __b, false, __sum))
__VX_DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, uchar4, __vx_nvvm_idp2a_u_u(__a, __b, false, __sum))
__VX_DOT_PRODUCT(__dp2a_hi, int, short2, char4, __vx_nvvm_idp2a_s_s(__a, __b, true, __sum))
__VX_DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, uchar4, __vx_nvvm_idp2a_u_u(__a, __b, true, __sum))

#undef __VX_DOT_PRODUCT

__VX_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__VX_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__VX_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__VX_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__VX_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

__VX_HOST_DEVICE unsigned short __nv_bswap16(unsigned short __a) { return __builtin_bswap16(__a); }
__VX_HOST_DEVICE unsigned __nv_bswap32(unsigned __a) { return __builtin_bswap32(__a); }
__VX_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long __a) {
  return __builtin_bswap64(__a);
}

__VX_DEVICE void __barrier_sync(unsigned __barrier) { __nvvm_barrier_sync(__barrier); }
__VX_DEVICE void __barrier_sync_count(unsigned __barrier, unsigned __threads) {
  __nvvm_barrier_sync_cnt(__barrier, __threads);
}
__VX_DEVICE void __nanosleep(unsigned __nanoseconds) { __nvvm_nanosleep(__nanoseconds); }
