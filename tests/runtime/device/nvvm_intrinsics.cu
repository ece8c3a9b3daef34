// The NVVM intrinsics that no CUDA function reaches, but other front ends do. Each row gives the
// library's function and the PTX instruction that it stands for, with which nvcc made the
// reference.
#include "FloatEdges.h"

#define LETTER_unsigned "r"
#define LETTER_float "f"
#define LETTER_short "h"
#define LETTER_ushort "h"

#ifdef __VXCC__
#define DEFINE(name, instruction, Result, parameters, ...)                                         \
  extern "C" __device__ Result __vx_nvvm_##name parameters;
#else
#define DEFINE(name, instruction, Result, parameters, ...)                                         \
  __device__ Result __vx_nvvm_##name parameters {                                                  \
    Result result;                                                                                 \
    asm(instruction ";" : "=" LETTER_##Result(result) : __VA_ARGS__);                              \
    return result;                                                                                 \
  }
#endif
#define DEFINE1(name, opcode, R, T) DEFINE(name, opcode " %0, %1", R, (T a), LETTER_##T(a))
#define DEFINE2(name, opcode, R, T)                                                                \
  DEFINE(name, opcode " %0, %1, %2", R, (T a, T b), LETTER_##T(a), LETTER_##T(b))
#define DEFINE3(name, opcode, R, T)                                                                \
  DEFINE(name, opcode " %0, %1, %2, %3", R, (T a, T b, T c), LETTER_##T(a), LETTER_##T(b),         \
         LETTER_##T(c))

// F(operands, name, opcode, result type, operand type)
#define INTRINSICS(F)                                                                              \
  F(3, prmt, "prmt.b32", unsigned, unsigned)                                                       \
  F(3, prmt_f4e, "prmt.b32.f4e", unsigned, unsigned)                                               \
  F(3, prmt_b4e, "prmt.b32.b4e", unsigned, unsigned)                                               \
  F(2, bmsk_clamp, "bmsk.clamp.b32", unsigned, unsigned)                                           \
  F(2, bmsk_wrap, "bmsk.wrap.b32", unsigned, unsigned)                                             \
  F(2, sext_clamp, "szext.clamp.s32", unsigned, unsigned)                                          \
  F(2, sext_wrap, "szext.wrap.s32", unsigned, unsigned)                                            \
  F(2, zext_clamp, "szext.clamp.u32", unsigned, unsigned)                                          \
  F(3, idp4a_s_u, "dp4a.s32.u32", unsigned, unsigned)                                              \
  F(2, mulhi_s, "mul.hi.s16", short, short)                                                        \
  F(3, sad_s, "sad.s16", short, short)                                                             \
  F(2, add_rm_ftz_f, "add.rm.ftz.f32", float, float)                                               \
  F(2, add_rn_sat_f, "add.rn.sat.f32", float, float)                                               \
  F(2, mul_rp_ftz_f, "mul.rp.ftz.f32", float, float)                                               \
  F(2, div_rz_ftz_f, "div.rz.ftz.f32", float, float)                                               \
  F(3, fma_rn_ftz_sat_f, "fma.rn.ftz.sat.f32", float, float)                                       \
  F(1, sqrt_rm_ftz_f, "sqrt.rm.ftz.f32", float, float)                                             \
  F(1, floor_ftz_f, "cvt.rmi.ftz.f32.f32", float, float)                                           \
  F(1, round_f, "cvt.rni.f32.f32", float, float)                                                   \
  F(1, f2i_rp_ftz, "cvt.rpi.ftz.s32.f32", unsigned, float)                                         \
  F(2, fmin_ftz_f, "min.ftz.f32", float, float)                                                    \
  F(2, fmax_nan_f, "max.NaN.f32", float, float)                                                    \
  F(1, f2tf32_rna, "cvt.rna.tf32.f32", unsigned, float)                                            \
  F(1, f2bf16_rz_relu, "cvt.rz.relu.bf16.f32", ushort, float)                                      \
  F(2, ff2f16x2_rn_relu, "cvt.rn.relu.f16x2.f32", unsigned, float)                                 \
  F(2, ff2bf16x2_rn, "cvt.rn.bf16x2.f32", unsigned, float)                                         \
  F(3, fma_rn_ftz_f16, "fma.rn.ftz.f16", ushort, ushort)                                           \
  F(3, fma_rn_sat_f16x2, "fma.rn.sat.f16x2", unsigned, unsigned)                                   \
  F(3, fma_rn_relu_bf16x2, "fma.rn.relu.bf16x2", unsigned, unsigned)                               \
  F(2, fmin_ftz_f16x2, "min.ftz.f16x2", unsigned, unsigned)                                        \
  F(2, fmax_nan_bf16, "max.NaN.bf16", ushort, ushort)

#define DECLARE(count, ...) DEFINE##count(__VA_ARGS__)
INTRINSICS(DECLARE)

template <class T> __device__ T operand(const Digest &digest, int index) {
  if constexpr (std::is_same_v<T, float>)
    return floatOperand<float>(digest, index);
  else
    return digest.random(index + 4) % 3 == 0 ? digest.random(index) % 40 : digest.random(index);
}

#define OPERANDS1(T) operand<T>(digest, 0)
#define OPERANDS2(T) OPERANDS1(T), operand<T>(digest, 1)
#define OPERANDS3(T) OPERANDS2(T), operand<T>(digest, 2)
#define EVALUATE(count, name, opcode, Result, T)                                                   \
  digest.add(opcode, resultBits(__vx_nvvm_##name(OPERANDS##count(T))));

#ifdef __VXCC__
#define SCOPED(operation, name, type) __nvvm_atom_cta_##operation##_gen_##type
#else
#define SCOPED(operation, name, type) atomic##name##_block
#endif

__global__ void scopedAtomics(DigestRow *rows) {
  __shared__ int words[kDigestBlockThreads];
  __shared__ double reals[kDigestBlockThreads];
  Digest digest(rows);
  int *word = &words[threadIdx.x];
  auto *counter = (unsigned *)word;
  const int a = operand<unsigned>(digest, 0), b = operand<unsigned>(digest, 1);
  *word = a;
  reals[threadIdx.x] = a;
  DIGEST(SCOPED(inc, Inc, ui)(counter, b)), DIGEST(SCOPED(dec, Dec, ui)(counter, a));
  DIGEST(SCOPED(add, Add, i)(word, b)), DIGEST(SCOPED(min, Min, i)(word, a));
  DIGEST(SCOPED(cas, CAS, i)(word, a, b)), DIGEST(SCOPED(xchg, Exch, i)(word, 0));
  SCOPED(add, Add, d)(&reals[threadIdx.x], 0.5);
  DIGEST(reals[threadIdx.x]);
}

__global__ void evaluate(DigestRow *rows) {
  Digest digest(rows);
  INTRINSICS(EVALUATE)
}

int main(int argc, char **) {
  printDigest("intrinsics", runDigest(evaluate), argc > 1);
  printDigest("scoped atomics", runDigest(scopedAtomics), argc > 1);
}
