// The types, built-in variables and overloads that programs take for granted.
#include "Support.h"

#include <cmath>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math_constants.h>
#include <type_traits>

#define LAYOUT(T) printf(" %s %zu/%zu", #T, sizeof(T), alignof(T))
#define LAYOUTS(name) LAYOUT(name##1), LAYOUT(name##2), LAYOUT(name##3), LAYOUT(name##4), puts("")
#define HAS_TYPE(T, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), T>, #__VA_ARGS__)

inline __host__ __device__ unsigned laneOnDevice() { return threadIdx.x % warpSize; }
template <class Vector> __device__ __noinline__ unsigned height(const Vector &vector) {
  return vector.y;
}

__global__ void builtInVariables() {
  auto moved = threadIdx;
  moved.z += 10;
  const dim3 size = blockIdx.x == 1 ? blockDim : gridDim;
  if (threadIdx.x == 2 && threadIdx.y == 3 && blockIdx.x == 1 && blockIdx.y == 2)
    printf("%u %u %u %u %u\n", laneOnDevice(), moved.z, size.y, height(blockIdx), height(gridDim));
}

__global__ void overloads(float x, int n) {
  HAS_TYPE(float, exp2(x));
  HAS_TYPE(float, std::cbrt(x));
  HAS_TYPE(float, rsqrt(x));
  HAS_TYPE(float, abs(x));
  HAS_TYPE(float, min(x, x));
  HAS_TYPE(double, max(x, 1.0));
  HAS_TYPE(double, sqrt(n));
  HAS_TYPE(double, pow(x, n));
  HAS_TYPE(double, std::pow(x, 2));
  HAS_TYPE(clock_t, clock());
  HAS_TYPE(unsigned, min(n, 1U));
  HAS_TYPE(unsigned long, max(sizeof n, 1L));
  printf("%g %g %g %g %g\n", pow(x, n), pow(n, n), std::hypot(x, 6.0F), ldexp(x, n),
         tgamma(n + 18.0));
  printf("%d %d\n", pow(10.0, n) == 1000, int(log10f(powf(10, n + 4))));
}

__global__ void smallFloats(volatile __half *cell) {
  __half2 pair(1.0F, 2.0F);
  const __half first = pair.y;
  pair = {};
  *cell = first;
  __half copy;
  copy = *cell;
  printf("%g %g %d\n", __high2float(pair), double(copy), int(copy * __half(3)));
}

int main() {
  LAYOUTS(char), LAYOUTS(ushort), LAYOUTS(int), LAYOUTS(float);
  LAYOUTS(ulong), LAYOUTS(longlong), LAYOUTS(double);
  LAYOUT(dim3), LAYOUT(double4_32a), LAYOUT(__half2), LAYOUT(__nv_fp8x4_e4m3), puts("");

  builtInVariables<<<dim3(2, 7), dim3(3, 5)>>>();
  check(cudaDeviceSynchronize());
  DeviceArray<__half> cell(1);
  smallFloats<<<1, 1>>>(cell.data());
  check(cudaDeviceSynchronize());
  overloads<<<1, 1>>>(2.5F, 3);
  check(cudaDeviceSynchronize());

  printf("%g %lld %g %g\n", min(1.5F, 2.5F), max(1LL << 40, 2LL), max(NAN, 1.0), rsqrtf(4));
  const cuFloatComplex quotient =
      cuCdivf(make_cuComplex(3e30F, 4e30F), make_cuComplex(1e30F, -2e30F));
  printf("%.4f %.4f %.4g\n", quotient.x, quotient.y, cuCabsf(make_cuComplex(3e30F, 4e30F)));
  printf("%a %a %a %a %a\n", CUDART_PI, CUDART_PI_F, CUDART_L2E_F, CUDART_SQRT_2OPI, CUDART_LN2_LO);
}
