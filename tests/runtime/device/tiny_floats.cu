// The 6-bit and 4-bit types. The reference is what nvcc's host functions give, and so this program
// prints the host's results. Under vxcc it then checks that the device agrees.
#include "FloatEdges.h"

#include <cuda_fp4.h>
#include <cuda_fp6.h>

template <class One, class Two, class Four>
__host__ __device__ void types(Digest &digest, float x, float y) {
  Four any;
  any.__x = digest.random(3) & 0x3F3F3F3F;
  DIGEST(One(x)), DIGEST(One(double(y))), DIGEST(One(__float2half(x))),
      DIGEST(One(int(digest.random(4)) >> 26));
  DIGEST(float(One(y))), DIGEST(int(One(x))), DIGEST(Two(make_float2(x, y))),
      DIGEST(__half2(Two(make_float2(x, y))));
  DIGEST(Four(make_float4(x, y, 1, -x))), DIGEST(float4(any).x), DIGEST(float4(any).w);
}

__host__ __device__ void evaluate(Digest digest) {
  const float x = floatOperand<float>(digest, 0), y = int(digest.random(1) % 1025 - 512) / 64.0F;
  types<__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3>(digest, x, y);
  types<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2>(digest, x, y);
  types<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1>(digest, x, y);
  const auto mode = digest.random(2) % 2 ? cudaRoundNearest : cudaRoundZero;
  DIGEST(__nv_cvt_float_to_fp6(y, __NV_E3M2, mode)),
      DIGEST(__nv_cvt_float2_to_fp4x2(make_float2(x, y), __NV_E2M1, mode));
  DIGEST(__nv_cvt_fp4x2_to_halfraw2(digest.random(3), __NV_E2M1));
  DIGEST(__nv_cvt_fp6x2_to_halfraw2(digest.random(3) & 0x3F3F, __NV_E2M3));
}

int main(int argc, char **) {
  const std::vector<DigestRow> host = runDigestOnHost(evaluate);
  printDigest("6 and 4 bits", host, argc > 1);
#ifdef __VXCC__
  return !agree(host, runDigest(digestKernel<evaluate>));
#endif
}
