// The integer and bit instructions, and comparisons of integers.
#include "Sweep.h"

// clang-format off
#define DIVISION(name, size, T) \
  SWEEP(name, "{ .reg .b" size " d; and.b" size " d, %2, -3; or.b" size " d, d, 4; " name " %0, %1, d; }", T, SOURCE(T, 0), SOURCE(T, 1))
#define COMPARISON(name, T) \
  SWEEP(name, "{ .reg .pred p; " name " p, %1, %2; selp.u32 %0, 1, 0, p; }", R, SOURCE(T, 0), SOURCE(T, 1))

#define ANY_SIZE(sign, size, T) \
  BINARY("add." sign size, T, T, T)        BINARY("sub." sign size, T, T, T) \
  BINARY("mul.lo." sign size, T, T, T)     BINARY("mul.hi." sign size, T, T, T) \
  TERNARY("mad.lo." sign size, T, T, T, T) TERNARY("mad.hi." sign size, T, T, T, T) \
  BINARY("min." sign size, T, T, T)        BINARY("max." sign size, T, T, T) \
  TERNARY("sad." sign size, T, T, T, T)    BINARY("shr." sign size, T, T, N) \
  DIVISION("div." sign size, size, T)      DIVISION("rem." sign size, size, T) \
  COMPARISON("setp.lt." sign size, T)      COMPARISON("setp.ge." sign size, T)
#define SIZE(size, T) \
  ANY_SIZE("s", size, T)                ANY_SIZE("u", size, T) \
  UNARY("abs.s" size, T, T)             UNARY("neg.s" size, T, T) \
  BINARY("and.b" size, T, T, T)         BINARY("or.b" size, T, T, T)  BINARY("xor.b" size, T, T, T) \
  UNARY("not.b" size, T, T)             UNARY("cnot.b" size, T, T) \
  BINARY("shl.b" size, T, T, N)         BINARY("shr.b" size, T, T, N) \
  TERNARY("slct.b" size ".s32", T, T, T, R)

#define CHAIN(first, second, type, T) \
  SWEEP(first " then " second "." type, "{ .reg ." type " t; " first "." type " t, %1, %2; " second "." type " t, t, %3; addc." type " %0, t, t; }", \
        T, SOURCE(T, 0), SOURCE(T, 1), SOURCE(T, 2))
#define WORD(type, T) \
  UNARY("bfind." type, R, T)  UNARY("bfind.shiftamt." type, R, T)  TERNARY("bfe." type, T, T, N, N) \
  CHAIN("add.cc", "addc.cc", type, T)  CHAIN("sub.cc", "subc.cc", type, T) \
  CHAIN("add.cc", "subc", type, T)     CHAIN("sub.cc", "addc", type, T) \
  TEXT("{ .reg ." type " t; mad.lo.cc." type " t, %1, %2, %3; madc.hi.cc." type " t, %1, %2, t; madc.lo." type " %0, %1, %3, t; }", T, T, T, T)
#define WORD_BITS(type, T) \
  UNARY("popc." type, R, T)  UNARY("clz." type, R, T)  UNARY("brev." type, T, T) \
  TEXT("bfi." type " %0, %1, %2, %3, 11;", T, T, T, N)  TEXT("bfi." type " %0, %1, 0x5A5A5A5A, %2, %3;", T, T, N, N)

#define BOTH_SIGNS(sign) \
  BINARY("mul.wide." sign "16", R, H, H)          BINARY("mul.wide." sign "32", L, R, R) \
  TERNARY("mad.wide." sign "16", R, H, H, R)      TERNARY("mad.wide." sign "32", L, R, R, L) \
  BINARY("mul24.lo." sign "32", R, R, R)          BINARY("mul24.hi." sign "32", R, R, R) \
  TERNARY("mad24.lo." sign "32", R, R, R, R)      TERNARY("mad24.hi." sign "32", R, R, R, R) \
  TERNARY("dp4a." sign "32.s32", R, R, R, R)      TERNARY("dp4a." sign "32.u32", R, R, R, R) \
  TERNARY("dp2a.lo." sign "32.s32", R, R, R, R)   TERNARY("dp2a.hi." sign "32.u32", R, R, R, R) \
  BINARY("szext.clamp." sign "32", R, R, N)       BINARY("szext.wrap." sign "32", R, R, N) \
  BINARY("cvt.pack.sat." sign "16.s32", R, R, R)  TERNARY("cvt.pack.sat." sign "8.s32.b32", R, R, R, R) \
  TERNARY("cvt.pack.sat." sign "4.s32.b32", R, R, R, R)  TERNARY("cvt.pack.sat." sign "2.s32.b32", R, R, R, R)
#define LOOK_UP(table) TEXT("lop3.b32 %0, %1, %2, %3, " #table ";", R, R, R, R)

__host__ __device__ void cases(const Sources &in, Results results) {
  SIZE("16", H)  SIZE("32", R)  SIZE("64", L)
  WORD("s32", R)  WORD("u32", R)  WORD("s64", L)  WORD("u64", L)
  WORD_BITS("b32", R)  WORD_BITS("b64", L)
  BOTH_SIGNS("s")  BOTH_SIGNS("u")

  BINARY("add.sat.s32", R, R, R)          BINARY("sub.sat.s32", R, R, R)
  TERNARY("mad.hi.sat.s32", R, R, R, R)   TERNARY("mad24.hi.sat.s32", R, R, R, R)
  TERNARY("shf.l.wrap.b32", R, R, R, N)   TERNARY("shf.r.wrap.b32", R, R, R, N)
  TERNARY("shf.l.clamp.b32", R, R, R, N)  TERNARY("shf.r.clamp.b32", R, R, R, N)
  BINARY("bmsk.clamp.b32", R, N, N)       BINARY("bmsk.wrap.b32", R, N, N)
  BINARY("shl.b32", R, R, R)              BINARY("shr.s16", H, H, R)
  TERNARY("bfe.u32", R, R, R, R)          TERNARY("bfe.s32", R, R, R, R)
  TERNARY("prmt.b32", R, R, R, R)         TERNARY("prmt.b32.f4e", R, R, R, R)  TERNARY("prmt.b32.b4e", R, R, R, R)
  TERNARY("prmt.b32.rc8", R, R, R, R)     TERNARY("prmt.b32.ecl", R, R, R, R)  TERNARY("prmt.b32.ecr", R, R, R, R)
  TERNARY("prmt.b32.rc16", R, R, R, R)
  LOOK_UP(0x00)  LOOK_UP(0x1B)  LOOK_UP(0x6A)  LOOK_UP(0x96)  LOOK_UP(0xCA)  LOOK_UP(0xE8)  LOOK_UP((0xF0 & 0xCC) | 0xAA)
  TEXT("{ .reg .b32 b, n; and.b32 b, %2, 31; and.b32 n, %3, 15; sub.s32 n, n, 7; fns.b32 %0, %1, b, n; }", R, R, N, N)

  COMPARISON("setp.eq.b32", R)  COMPARISON("setp.ne.b64", L)  COMPARISON("setp.le.s32", R)  COMPARISON("setp.gt.s32", R)
  COMPARISON("setp.lo.u32", R)  COMPARISON("setp.ls.u32", R)  COMPARISON("setp.hi.u32", R)  COMPARISON("setp.hs.u32", R)
  BINARY("set.lt.u32.s32", R, R, R)  BINARY("set.hi.s32.u64", R, L, L)  BINARY("set.ge.f32.s16", F, H, H)
  TEXT("{ .reg .pred p, q; setp.lt.s32 q, %3, 0; setp.lt.and.s32 p|q, %1, %2, !q; selp.b32 %0, 1, 0, p; @q add.s32 %0, %0, 2; }", R, R, R, R)
  TEXT("{ .reg .pred p, q; setp.lt.s32 q, %3, 0; setp.gt.xor.u32 _|q, %1, %2, q; not.pred p, q; selp.b32 %0, 1, 0, p; }", R, R, R, R)
  TEXT("{ .reg .pred p; setp.lt.s32 p, %3, 0; set.eq.or.u32.b32 %0, %1, %2, p; }", R, R, R, R)

  TEXT("mov.b64 %0, {%1, %2};", L, R, R, R)
  TEXT("mov.b64 %0, {%1, %2, %3, %1};", L, H, H, H)
  TEXT("mov.b64 {_, %0}, %1;", R, L, L, L)
  TEXT("{ .reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %1; mov.b32 %0, {d, a, a, c}; }", R, R, R, R)
  TEXT("{ .reg .v2 .u32 v; mov.v2.u32 v, {%1, %2}; add.u32 v.x, v.x, v.y; mov.b64 %0, v; }", L, R, R, R)
  TEXT("add.s32 %0, %1, -(3 << 4) + 010 * 0b11 - ~0x1FU / 2;", R, R, R, R)
}
