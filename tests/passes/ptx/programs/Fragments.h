// Random registers for mma, and the operands of an asm statement that pass them.
#pragma once

#include "Results.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ uint64_t randomBits(int index) { return scramble(threadIdx.x * 32 + index); }
__device__ float smallNumber(int index) {
  return static_cast<int>(randomBits(index) % 15) * 0.5F - 3.5F;
}

// A register of each type.
__device__ float f32(int i) { return smallNumber(i); }
__device__ double f64(int i) { return static_cast<int64_t>(randomBits(i)) * 0x1p-60; }
__device__ uint32_t f16(int i) {
  return bitsAs<uint32_t>(__floats2half2_rn(smallNumber(i), smallNumber(i + 16)));
}
__device__ uint32_t bf16(int i) {
  return bitsAs<uint32_t>(__floats2bfloat162_rn(smallNumber(i), smallNumber(i + 16)));
}
__device__ uint32_t tf32(int i) {
  return bitsAs<uint32_t>(smallNumber(i) + 4) | randomBits(i + 16) % 8192;
}
__device__ uint32_t b32(int i) { return randomBits(i); }
/// Close enough to the limits for some sums to overflow.
__device__ uint32_t s32(int i) { return 0x80000000 + randomBits(i) % 512 - 256; }

// clang-format off
#define IN_f32(i) "f"(f32(i))
#define IN_f64(i) "d"(f64(i))
#define IN_f16(i) "r"(f16(i))
#define IN_bf16(i) "r"(bf16(i))
#define IN_tf32(i) "r"(tf32(i))
#define IN_b32(i) "r"(b32(i))
#define IN_s32(i) "r"(s32(i))
#define OUT_f32(i) "=f"(d[i])
#define OUT_f64(i) "=d"(d[i])
#define OUT_f16(i) "=r"(d[i])
#define OUT_s32(i) "=r"(d[i])
#define FOUR(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
// clang-format on
