// The fragment layouts and results of mma.sync in every shape, and of ldmatrix and movmatrix. All
// floating-point sums but those of doubles are exact, since their order and rounding are
// unspecified.
#include "Fragments.h"

// clang-format off
// Every statement has the same operands: D from 0, A from 8, B from 12 and C from 14.
#define D2 " {%0, %1}, "
#define D4 " {%0, %1, %2, %3}, "
#define D8 " {%0, %1, %2, %3, %4, %5, %6, %7}, "
#define AB11 "{%8}, {%12}, "
#define AB21 "{%8, %9}, {%12}, "
#define AB22 "{%8, %9}, {%12, %13}, "
#define AB42 "{%8, %9, %10, %11}, {%12, %13}, "
#define C2 "{%14, %15};"
#define C4 "{%14, %15, %16, %17};"
#define C8 "{%14, %15, %16, %17, %18, %19, %20, %21};"
#define MMA(name, result, nd, factor, nab, addend, nc) \
  CASE("mma." name, nd, decltype(result(0)) d[8]; \
       asm volatile("mma.sync.aligned." name D##nd AB##nab C##nc \
                    : FOUR(OUT_##result, 0), FOUR(OUT_##result, 4) \
                    : FOUR(IN_##factor, 0), IN_##factor(4), IN_##factor(5), FOUR(IN_##addend, 8), FOUR(IN_##addend, 12)); \
       for (int i = 0; i < nd; ++i) results.put(d[i] + 0))

#define HALVES(shape, nab) \
  MMA(shape ".row.col.f16.f16.f16.f16", f16, 2, f16, nab, f16, 2) \
  MMA(shape ".row.col.f32.f16.f16.f32", f32, 4, f16, nab, f32, 4) \
  MMA(shape ".row.col.f32.bf16.bf16.f32", f32, 4, bf16, nab, f32, 4)
#define VOLTA(layouts) \
  MMA("m8n8k4." layouts ".f16.f16.f16.f16", f16, 4, f16, 22, f16, 4) \
  MMA("m8n8k4." layouts ".f32.f16.f16.f16", f32, 8, f16, 22, f16, 4) \
  MMA("m8n8k4." layouts ".f32.f16.f16.f32", f32, 8, f16, 22, f32, 8)
#define INTEGER(name, nab, nc) MMA(name, s32, nc, b32, nab, s32, nc)
#define INTEGERS(shape, bits, nab, nc) \
  INTEGER(shape ".row.col.s32.s" bits ".s" bits ".s32", nab, nc) \
  INTEGER(shape ".row.col.s32.u" bits ".u" bits ".s32", nab, nc) \
  INTEGER(shape ".row.col.s32.s" bits ".u" bits ".s32", nab, nc) \
  INTEGER(shape ".row.col.satfinite.s32.u" bits ".s" bits ".s32", nab, nc)
#define BITS(shape, nab, nc) \
  INTEGER(shape ".row.col.s32.b1.b1.s32.xor.popc", nab, nc)  INTEGER(shape ".row.col.s32.b1.b1.s32.and.popc", nab, nc)
#define DOUBLES(mode) MMA("m8n8k4.row.col" mode ".f64.f64.f64.f64", f64, 2, f64, 11, f64, 2)

#define D1 " {%0}, "
#define LOAD(name, count, address) \
  CASE("ldmatrix." name, count, uint32_t d[4]; \
       asm volatile("ldmatrix.sync.aligned.m8n8." name ".b16" D##count "[%4];" : FOUR(OUT_s32, 0) : address : "memory"); \
       for (int i = 0; i < count; ++i) results.put(d[i]))
#define LOADS(count) \
  LOAD("x" #count ".shared", count, "r"(static_cast<uint32_t>(__cvta_generic_to_shared(row)))) \
  LOAD("x" #count ".trans", count, "l"(row))

__host__ __device__ void cases(const void *row, Results results) {
  HALVES("m16n8k8", 21)  HALVES("m16n8k16", 42)
  MMA("m16n8k4.row.col.f32.tf32.tf32.f32", f32, 4, tf32, 21, f32, 4)
  MMA("m16n8k8.row.col.f32.tf32.tf32.f32", f32, 4, tf32, 42, f32, 4)
  VOLTA("row.col")  VOLTA("row.row")  VOLTA("col.col")  VOLTA("col.row")
  DOUBLES("")  DOUBLES(".rz")  DOUBLES(".rm")  DOUBLES(".rp")
  INTEGERS("m8n8k16", "8", 11, 2)  INTEGERS("m16n8k16", "8", 21, 4)  INTEGERS("m16n8k32", "8", 42, 4)
  INTEGERS("m8n8k32", "4", 11, 2)  INTEGERS("m16n8k32", "4", 21, 4)  INTEGERS("m16n8k64", "4", 42, 4)
  BITS("m8n8k128", 11, 2)  BITS("m16n8k128", 21, 4)  BITS("m16n8k256", 42, 4)

  LOADS(1)  LOADS(2)  LOADS(4)
  CASE("movmatrix", 1, uint32_t d;
       asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(d) : IN_b32(0));
       results.put(d))
}
// clang-format on

__global__ void run(uint64_t *table) {
  __shared__ uint4 memory[64];
  memory[threadIdx.x] = {b32(0), b32(1), b32(2), b32(3)};
  __syncthreads();
  cases(&memory[threadIdx.x * 5 % 64], Results(table));
}

int main(int argc, char **) {
  cases(nullptr, {});
  report(64, argc > 1, [](uint64_t *table) { run<<<1, 64>>>(table); });
}
