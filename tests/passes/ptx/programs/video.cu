// The video instructions.
#include "Sweep.h"

// clang-format off
#define V(text) TEXT(text, R, R, R, R)
#define SCALAR(name) \
  V(name ".s32.s32.u32.sat %0, %1, %2;")  V(name ".u32.u32.s32.add %0, %1.b1, %2.h1, %3;") \
  V(name ".s32.u32.s32.max %0, %1.h0, %2.b3, %3;")  V(name ".u32.s32.s32 %0.b2, %1, %2.b0, %3;")
#define PACKED(name) \
  V(name "2.s32.s32.s32.sat %0, %1, %2, %3;")  V(name "2.u32.u32.s32 %0.h1, %1.h03, %2.h21, %3;") \
  V(name "4.u32.u32.u32.add %0, %1, %2, %3;")  V(name "4.u32.s32.u32.sat %0.b310, %1.b0527, %2, %3;")
#define BOTH(name) SCALAR(name)  PACKED(name)

__host__ __device__ void cases(const Sources &in, Results results) {
  BOTH("vadd")  BOTH("vsub")  BOTH("vabsdiff")  BOTH("vmin")  BOTH("vmax")  PACKED("vavrg")
  TEXT("vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;", R, R, N, R)
  TEXT("vshr.s32.s32.u32.wrap %0, %1.h1, %2;", R, R, N, R)
  V("vset.s32.u32.lt %0, %1, %2.h0;")  V("vset2.u32.u32.ge %0, %1, %2, %3;")  V("vset4.s32.s32.ne.add %0.b20, %1, %2, %3;")
}
