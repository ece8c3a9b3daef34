// The exact floating-point instructions, on float, double, half and bfloat16. Some of those on
// bfloat16 came with sm_90, for which the expected output was recorded.
#include "Sweep.h"

// clang-format off
#define SUMS(modifiers, T) \
  BINARY("add" modifiers, T, T, T)  BINARY("sub" modifiers, T, T, T)  BINARY("mul" modifiers, T, T, T) \
  TERNARY("fma" modifiers, T, T, T, T)
#define ROUNDED(modifiers, T) \
  SUMS(modifiers, T)  BINARY("div" modifiers, T, T, T)  UNARY("rcp" modifiers, T, T)  UNARY("sqrt" modifiers, T, T)
#define MODE(mode) \
  ROUNDED(mode ".f32", F)  ROUNDED(mode ".ftz.f32", F)  ROUNDED(mode ".f64", D) \
  SUMS(mode ".sat.f32", F)  TERNARY("mad" mode ".ftz.sat.f32", F, F, F, F)  TERNARY("mad" mode ".f64", D, D, D, D)

#define EXTREMES(modifiers, T) BINARY("min" modifiers, T, T, T)  BINARY("max" modifiers, T, T, T)
#define UNROUNDED(modifiers, T) UNARY("abs" modifiers, T, T)  UNARY("neg" modifiers, T, T)  EXTREMES(modifiers, T)
#define SMALL(type, T) \
  SUMS(".rn" type, T)  TERNARY("fma.rn.relu" type, T, T, T, T)  UNROUNDED(type, T)  EXTREMES(".NaN" type, T)
#define HALF(type, T) \
  SMALL(type, T)  SUMS(".rn.ftz" type, T)  SUMS(".rn.sat" type, T)  UNROUNDED(".ftz" type, T)

#define COMPARISON(name, T) \
  SWEEP(name, "{ .reg .pred p; " name " p, %1, %2; selp.u32 %0, 1, 0, p; }", R, SOURCE(T, 0), SOURCE(T, 1))
#define RELATION(name) \
  COMPARISON("setp." name ".f32", F)  COMPARISON("setp." name ".f64", D)  COMPARISON("setp." name ".f16", E)
#define SET_HALF(name, T) \
  SWEEP(name, "{ .reg .f16 h; " name " h, %1, %2; cvt.f32.f16 %0, h; }", F, SOURCE(T, 0), SOURCE(T, 1))
#define TEST(name, T) SWEEP(name, "{ .reg .pred p; " name " p, %1; selp.u32 %0, 1, 0, p; }", R, SOURCE(T, 0))
#define CLASS(name) TEST("testp." name ".f32", F)  TEST("testp." name ".f64", D)

__host__ __device__ void cases(const Sources &in, Results results) {
  MODE(".rn")  MODE(".rz")  MODE(".rm")  MODE(".rp")
  UNROUNDED(".f32", F)  UNROUNDED(".ftz.f32", F)  UNROUNDED(".f64", D)  EXTREMES(".NaN.f32", F)
  BINARY("copysign.f32", F, F, F)  BINARY("copysign.f64", D, D, D)
  HALF(".f16", E)  HALF(".f16x2", E2)  SMALL(".bf16", B)  SMALL(".bf16x2", B2)

  RELATION("eq")   RELATION("ne")   RELATION("lt")   RELATION("le")   RELATION("gt")   RELATION("ge")
  RELATION("equ")  RELATION("neu")  RELATION("ltu")  RELATION("leu")  RELATION("gtu")  RELATION("geu")
  RELATION("num")  RELATION("nan")
  COMPARISON("setp.lt.ftz.f32", F)  COMPARISON("setp.eq.ftz.f16", E)  COMPARISON("setp.gtu.bf16", B)
  CLASS("finite")  CLASS("infinite")  CLASS("number")  CLASS("notanumber")  CLASS("normal")  CLASS("subnormal")
  BINARY("set.lt.f32.f32", F, F, F)        BINARY("set.geu.u32.f64", R, D, D)     SET_HALF("set.le.f16.f16", E)
  BINARY("set.ne.u16.f16", H, E, E)        SET_HALF("set.gt.f16.f32", F)      BINARY("set.lt.f16x2.f16x2", E2, E2, E2)
  BINARY("set.ltu.u32.f16x2", R, E2, E2)   BINARY("set.ge.bf16x2.bf16x2", B2, B2, B2)
  TERNARY("slct.f64.f32", D, D, D, F)      TERNARY("slct.ftz.u32.f32", R, R, R, F)
  TEXT("{ .reg .pred p, q; setp.lt.f16x2 p|q, %1, %2; selp.b32 %0, 1, 0, p; @q add.s32 %0, %0, 2; }", R, E2, E2, E2)
  TEXT("fma.rn.f32 %0, %1, 0f40490FDB, -1.5e-3;", F, F, F, F)
  TEXT("fma.rn.f64 %0, %1, 0d400921FB54442D18, 0.1;", D, D, D, D)
}
