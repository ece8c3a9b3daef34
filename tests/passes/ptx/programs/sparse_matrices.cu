// The layouts and results of mma.sp, in every shape and with every selector. All sums are exact.
#include "Fragments.h"

/// Eight nibbles, each one of the `count` in `choices`.
__device__ uint32_t metadata(uint64_t choices, int count) {
  uint32_t word = 0;
  for (int i = 0; i < 8; ++i)
    word |= (choices >> randomBits(24 + i) % count * 4 & 0xF) << 4 * i;
  return word;
}
__device__ uint32_t ordered() { return metadata(0x48C9DE, 6); }
__device__ uint32_t unordered() { return metadata(0x48C9DE'12367B, 12); }
__device__ uint32_t wholeWords() { return metadata(0x4E, 2); }

/// Halves of B, among which a few are infinite.
__device__ uint32_t wild(int i) { return randomBits(i + 20) % 24 == 0 ? 0x7C00 : f16(i); }

// clang-format off
#define IN_wild(i) "r"(wild(i))

// Every statement has the same operands: D from 0, A from 4, B from 8, C from 12, and the metadata.
#define D2 " {%0, %1}, "
#define D4 " {%0, %1, %2, %3}, "
#define AB2 "{%4, %5}, {%8, %9}, "
#define AB4 "{%4, %5, %6, %7}, {%8, %9, %10, %11}, "
#define C2 "{%12, %13}, "
#define C4 "{%12, %13, %14, %15}, "
#define MMA(kind, name, sums, nc, left, right, nab, places, selector) \
  CASE("mma." kind "." name " " #right " " #places " " #selector, nc, decltype(sums(0)) d[4]; \
       asm volatile("mma." kind ".sync.aligned." name D##nc AB##nab C##nc "%16, " #selector ";" \
                    : FOUR(OUT_##sums, 0) \
                    : FOUR(IN_##left, 0), FOUR(IN_##right, 4), FOUR(IN_##sums, 8), "r"(places())); \
       for (int i = 0; i < nc; ++i) results.put(d[i] + 0))

#define FLOATS(shape, shapeOfTf32, nab, selector) \
  MMA("sp::ordered_metadata", shape ".row.col.f16.f16.f16.f16", f16, 2, f16, f16, nab, ordered, selector) \
  MMA("sp", shape ".row.col.f32.f16.f16.f32", f32, 4, f16, f16, nab, unordered, selector) \
  MMA("sp", shape ".row.col.f32.f16.f16.f32", f32, 4, f16, wild, nab, ordered, selector) \
  MMA("sp", shape ".row.col.f32.bf16.bf16.f32", f32, 4, bf16, bf16, nab, ordered, selector) \
  MMA("sp", shapeOfTf32 ".row.col.f32.tf32.tf32.f32", f32, 4, tf32, tf32, nab, wholeWords, selector)
#define INTEGERS(shape, bits, nab, selector) \
  MMA("sp::ordered_metadata", shape ".row.col.s32.s" bits ".s" bits ".s32", s32, 4, b32, b32, nab, ordered, selector) \
  MMA("sp", shape ".row.col.satfinite.s32.u" bits ".u" bits ".s32", s32, 4, b32, b32, nab, ordered, selector) \
  MMA("sp", shape ".row.col.s32.s" bits ".u" bits ".s32", s32, 4, b32, b32, nab, unordered, selector)

__host__ __device__ void cases(Results results) {
  FLOATS("m16n8k16", "m16n8k8", 2, 0)   FLOATS("m16n8k16", "m16n8k8", 2, 1)
  FLOATS("m16n8k16", "m16n8k8", 2, 2)   FLOATS("m16n8k16", "m16n8k8", 2, 3)
  FLOATS("m16n8k32", "m16n8k16", 4, 0)  FLOATS("m16n8k32", "m16n8k16", 4, 1)
  INTEGERS("m16n8k32", "8", 2, 0)  INTEGERS("m16n8k32", "8", 2, 1)  INTEGERS("m16n8k64", "8", 4, 0)
  INTEGERS("m16n8k64", "4", 2, 0)  INTEGERS("m16n8k64", "4", 2, 1)  INTEGERS("m16n8k128", "4", 4, 0)
}

__global__ void run(uint64_t *table) { cases(Results(table)); }
// clang-format on

int main(int argc, char **) {
  cases({});
  report(64, argc > 1, [](uint64_t *table) { run<<<1, 64>>>(table); });
}
