// cvt between all types, in all rounding modes. Some conversions of bfloat16 came with sm_90, for
// which the expected output was recorded.
#include "Sweep.h"

// clang-format off
#define CVT(modifiers, to, from) UNARY("cvt" modifiers, to, from)
#define ALL_MODES(suffix, to, from) \
  CVT(".rn" suffix, to, from)  CVT(".rz" suffix, to, from)  CVT(".rm" suffix, to, from)  CVT(".rp" suffix, to, from)

#define WITH_FLOAT(integer, I, type, T) ALL_MODES("i" integer type, I, T)  ALL_MODES(type integer, T, I)
#define WITH_BFLOAT(integer, I) \
  CVT(".rni" integer ".bf16", I, B)  CVT(".rn.bf16" integer, B, I)  CVT(".rm.bf16" integer, B, I)
#define INTEGER(type, I) \
  WITH_FLOAT(type, I, ".f32", F)  WITH_FLOAT(type, I, ".f64", D)  WITH_FLOAT(type, I, ".f16", E) \
  CVT(type ".s8", I, H)  CVT(type ".u16", I, H)  CVT(type ".s32", I, R)  CVT(type ".u64", I, L)
#define NARROWING(modifiers) \
  CVT(modifiers ".f16.f32", E, F)  CVT(modifiers ".bf16.f32", B, F) \
  BINARY("cvt" modifiers ".f16x2.f32", E2, F, F)  BINARY("cvt" modifiers ".bf16x2.f32", B2, F, F)

__host__ __device__ void cases(const Sources &in, Results results) {
  INTEGER(".s8", H)   INTEGER(".u8", R)   INTEGER(".s16", R)  INTEGER(".u16", H)
  INTEGER(".s32", R)  INTEGER(".u32", R)  INTEGER(".s64", L)  INTEGER(".u64", L)
  WITH_BFLOAT(".s16", H)  WITH_BFLOAT(".u32", R)  WITH_BFLOAT(".s64", L)
  CVT(".sat.s8.s32", R, R)   CVT(".sat.u8.s16", H, H)   CVT(".sat.s16.u32", H, R)  CVT(".sat.u16.s64", H, L)
  CVT(".sat.s32.u32", R, R)  CVT(".sat.u32.s32", R, R)  CVT(".sat.s32.s64", R, L)  CVT(".sat.u64.s8", L, H)
  CVT(".sat.s64.u64", L, L)  CVT(".rpi.ftz.s32.f32", R, F)  CVT(".rmi.ftz.sat.s64.f32", L, F)  CVT(".rn.sat.f32.s32", F, R)

  ALL_MODES(".f32.f64", F, D)   ALL_MODES(".ftz.f32.f64", F, D)  ALL_MODES(".f16.f32", E, F)   ALL_MODES(".f16.f64", E, D)
  ALL_MODES(".bf16.f32", B, F)  ALL_MODES(".bf16.f64", B, D)     ALL_MODES(".f16.bf16", E, B)  ALL_MODES(".bf16.f16", B, E)
  ALL_MODES("i.f16.f16", E, E)  ALL_MODES("i.f32.f32", F, F)     ALL_MODES("i.f64.f64", D, D)  ALL_MODES("i.ftz.f32.f32", F, F)
  CVT(".f32.f16", F, E)      CVT(".f64.f16", D, E)      CVT(".f32.bf16", F, B)     CVT(".f64.f32", D, F)
  CVT(".ftz.f64.f32", D, F)  CVT(".ftz.f32.f16", F, E)  CVT(".ftz.f32.f32", F, F)  CVT(".rp.ftz.f16.f32", E, F)
  CVT(".sat.f32.f32", F, F)  CVT(".sat.f64.f64", D, D)  CVT(".rn.sat.f16.f32", E, F)  CVT(".rz.sat.f32.f64", F, D)
  NARROWING(".rn")  NARROWING(".rz")  NARROWING(".rn.relu")  NARROWING(".rz.relu")  NARROWING(".rn.satfinite")
  CVT(".rna.tf32.f32", R, F)  CVT(".rna.satfinite.tf32.f32", R, F)
}
