// half, bfloat16 and the 8-bit types against a real GPU, and the host's versions against the
// device's.
#include "FloatEdges.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <class T> __host__ __device__ T smallOperand(const Digest &digest, int index) {
  const unsigned short edges[32] = {0,      0x8000, 1,      0x8003, 0x7F,   0x80,   0x3FF,  0x400,
                                    0x3800, 0x3C00, 0x3C01, 0xBC00, 0x3E00, 0x4100, 0x3F00, 0x3F80,
                                    0x3F81, 0xBF80, 0x3FC0, 0x4020, 0x5B00, 0x7800, 0x7BFF, 0x7C00,
                                    0xFC00, 0x7E00, 0x4F00, 0x5F00, 0x7F7F, 0x7F80, 0xFF80, 0xFFFF};
  const auto bits = digest.operand<unsigned short>(index, edges, digest.random(index));
  T value;
  memcpy((void *)&value, &bits, sizeof value);
  return value;
}

#define COMPARE(name)                                                                              \
  DIGEST(__h##name(a, b)), DIGEST(__h##name##2(p, q)), DIGEST(__hb##name##2(p, q)),                \
      DIGEST(__h##name##2_mask(p, q))
#define BASIC(name)                                                                                \
  DIGEST(name(a, b)), DIGEST(name##_rn(a, b)), DIGEST(name##_sat(a, b)), DIGEST(name##2(p, q))

template <class T, class Pair> __host__ __device__ void arithmetic(Digest digest) {
  const T a = smallOperand<T>(digest, 0), b = smallOperand<T>(digest, 1),
          c = smallOperand<T>(digest, 2);
  const Pair p(a, c), q(b, a);
  BASIC(__hadd), BASIC(__hsub), BASIC(__hmul), DIGEST(__hdiv(a, b)), DIGEST(__h2div(p, q));
  DIGEST(__hneg(a)), DIGEST(__habs(a)), DIGEST(__hneg2(p)), DIGEST(__habs2(p));
  DIGEST(__hmin(a, b)), DIGEST(__hmax(a, b)), DIGEST(__hmin_nan(a, b)), DIGEST(__hmax_nan(a, b)),
      DIGEST(__hmax2(p, q));
  COMPARE(eq), COMPARE(ne), COMPARE(lt), COMPARE(le), COMPARE(gt), COMPARE(ge);
  COMPARE(equ), COMPARE(neu), COMPARE(ltu), COMPARE(leu), COMPARE(gtu), COMPARE(geu);
  DIGEST(__hisnan(a)), DIGEST(__hisinf(a)), DIGEST(__hisnan2(p));
  DIGEST(a + b), DIGEST(a / b), DIGEST(-a), DIGEST(a != b), DIGEST(a <= b), DIGEST(p * q),
      DIGEST(p == q), DIGEST(p != q), DIGEST(p < q);
  T step = a;
  DIGEST(++step), DIGEST(step--), DIGEST(step *= b);
  DIGEST(float(a)), DIGEST(int(a)), DIGEST((unsigned char)a), DIGEST((long long)a), DIGEST(bool(a));
  DIGEST(float(T(floatOperand<double>(digest, 0)))), DIGEST(T(int(digest.random(3)) >> 14)),
      DIGEST(__lowhigh2highlow(p));
}

#define INTEGER(type, name) DIGEST_MODES(__##type##2##name, a), DIGEST_MODES(__##name##2##type, n)
#define CONVERSIONS(type, T)                                                                       \
  __global__ void type##Conversions(DigestRow *rows) {                                             \
    Digest digest(rows);                                                                           \
    const T a = smallOperand<T>(digest, 0);                                                        \
    const float x = floatOperand<float>(digest, 0);                                                \
    const long long n = (long long)digest.random(5) >> digest.random(6) % 64;                      \
    DIGEST_MODES(__float2##type, x), DIGEST(float(__double2##type(x * 0x1.0000000001p-16)));       \
    INTEGER(type, short), INTEGER(type, ushort), INTEGER(type, int), INTEGER(type, uint);          \
    INTEGER(type, ll), INTEGER(type, ull), DIGEST(__##type##2char_rz(a)),                          \
        DIGEST(__##type##2uchar_rz(a));                                                            \
  }

CONVERSIONS(half, __half)
CONVERSIONS(bfloat16, __nv_bfloat16)

template <class One, class Two, class Four> __host__ __device__ void bytes(Digest &digest) {
  const float x = floatOperand<float>(digest, 0), y = floatOperand<float>(digest, 1) / 1024;
  const __half h = smallOperand<__half>(digest, 0);
  One any;
  any.__x = digest.random(3);
  DIGEST(One(x)), DIGEST(One(double(y))), DIGEST(One(h)), DIGEST(One(int(digest.random(4)) >> 22));
  DIGEST(float(any)), DIGEST(__half2float(__half(any))), DIGEST(int(any)),
      DIGEST((unsigned char)any);
  DIGEST(Two(make_float2(x, y))), DIGEST(float2(Two(make_float2(x, y))).y),
      DIGEST(Four(make_float4(x, y, 1, -x)));
}

__host__ __device__ void eightBits(Digest digest) {
  bytes<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(digest);
  bytes<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(digest);
  const float x = floatOperand<float>(digest, 0);
  DIGEST(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3)),
      DIGEST(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2));
  DIGEST(__nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundZero)), DIGEST(__nv_fp8_e8m0(x)),
      DIGEST(float(__nv_fp8_e8m0(x)));
}

template <class T, class Pair> __global__ void deviceOnly(DigestRow *rows) {
  Digest digest(rows);
  const T a = smallOperand<T>(digest, 0), b = smallOperand<T>(digest, 1),
          c = smallOperand<T>(digest, 2);
  const Pair p(a, c), q(b, a), r(c, b);
  DIGEST(__hfma(a, b, c)), DIGEST(__hfma_sat(a, b, c)), DIGEST(__hfma_relu(a, b, c)),
      DIGEST(__hfma2(p, q, r)), DIGEST(__hcmadd(p, q, r));
  DIGEST(hceil(a)), DIGEST(hfloor(a)), DIGEST(htrunc(a)), DIGEST(hrint(a)), DIGEST(h2sqrt(p)),
      DIGEST(hrcp(a)), DIGEST(hrsqrt(a));
  DIGEST(hexp(a)), DIGEST(hexp2(a)), DIGEST(hexp10(a)), DIGEST(hlog(a)), DIGEST(hlog2(a)),
      DIGEST(hlog10(a));
  DIGEST(hsin(a)), DIGEST(hcos(a)), DIGEST(htanh(a));
  DIGEST(__shfl_sync(~0U, a, 3, 8)), DIGEST(__shfl_up_sync(~0U, p, 2)),
      DIGEST(__shfl_down_sync(~0U, a, 5));
}

bool hostDiffers = false;

template <void (*kEvaluate)(Digest)> void onBoth(const char *title, bool inFull) {
  const std::vector<DigestRow> device = runDigest(digestKernel<kEvaluate>);
  printDigest(title, device, inFull);
  hostDiffers |= !agree(runDigestOnHost(kEvaluate), device);
}

int main(int argc, char **) {
  const bool inFull = argc > 1;
  onBoth<arithmetic<__half, __half2>>("half", inFull);
  printDigest("half conversions", runDigest(halfConversions), inFull);
  printDigest("half on the device", runDigest(deviceOnly<__half, __half2>), inFull);
  onBoth<arithmetic<__nv_bfloat16, __nv_bfloat162>>("bfloat16", inFull);
  printDigest("bfloat16 conversions", runDigest(bfloat16Conversions), inFull);
  printDigest("bfloat16 on the device", runDigest(deviceOnly<__nv_bfloat16, __nv_bfloat162>),
              inFull);
  onBoth<eightBits>("8 bits", inFull);
  return hostDiffers;
}
