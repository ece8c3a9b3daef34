// cvt to and from the 8-bit floats, against cuda_fp8.h on the host, for every half and every code.
#include "../../../runtime/device/Support.h"

#include <cuda_fp8.h>

constexpr unsigned kPatterns = 1U << 16;

struct Converted {
  unsigned short fromFloats, fromHalves, rectified;
  unsigned toHalves;
};

/// The pattern as the leading bits of a float, with low bits that break some ties.
__host__ __device__ float floatFor(unsigned pattern) {
  const unsigned bits = pattern << 16 | pattern % 3;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#define CONVERT(type)                                                                              \
  __global__ void convert_##type(Converted *results) {                                             \
    const unsigned pattern = blockIdx.x * blockDim.x + threadIdx.x;                                \
    Converted result;                                                                              \
    asm("cvt.rn.satfinite." #type "x2.f32 %0, 1.0, %4;"                                            \
        "cvt.rn.satfinite." #type "x2.f16x2 %1, %5;"                                               \
        "cvt.rn.satfinite.relu." #type "x2.f16x2 %2, %5;"                                          \
        "cvt.rn.f16x2." #type "x2 %3, %6;"                                                         \
        : "=h"(result.fromFloats), "=h"(result.fromHalves), "=h"(result.rectified),                \
          "=r"(result.toHalves)                                                                    \
        : "f"(floatFor(pattern)), "r"(pattern << 16), "h"((unsigned short)pattern));               \
    results[pattern] = result;                                                                     \
  }
CONVERT(e4m3)
CONVERT(e5m2)

void check(const char *name, void (*kernel)(Converted *), __nv_fp8_interpretation_t format) {
  const DeviceArray<Converted> results(kPatterns);
  kernel<<<kPatterns / 256, 256>>>(results.data());
  unsigned pattern = 0, wrong = 0;
  for (const Converted &result : results.fetch()) {
    __half_raw half;
    half.x = pattern;
    const unsigned fromHalf = __nv_cvt_halfraw_to_fp8(half, __NV_SATFINITE, format);
    const __half2_raw halves = __nv_cvt_fp8x2_to_halfraw2(pattern, format);
    const float2 floats = {floatFor(pattern++), 1};
    wrong += result.fromFloats != __nv_cvt_float2_to_fp8x2(floats, __NV_SATFINITE, format);
    wrong += result.fromHalves != fromHalf << 8;
    wrong += result.rectified != (fromHalf < 0x80 ? fromHalf << 8 : 0);
    wrong += result.toHalves != (halves.x | unsigned{halves.y} << 16);
  }
  printf("%s: %u patterns, %u wrong\n", name, pattern, wrong);
}

int main() {
  check("e4m3", convert_e4m3, __NV_E4M3);
  check("e5m2", convert_e5m2, __NV_E5M2);
}
