// The software conversions of halves against the host's, around every kind of boundary.
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>

constexpr int kCount = 2048;

struct Result {
  float widened;
  unsigned short narrowed[4];
  unsigned short product;
};

__host__ __device__ Result convert(unsigned index) {
  const unsigned short bits = index * 32 + (index % 3 == 0 ? 31 : index % 3 - 1);
  const __half value = __ushort_as_half(bits);
  const float widened = __half2float(value);
  const float tie = (widened + __half2float(__ushort_as_half(bits + 1))) / 2;
  return {widened,
          {__half_as_ushort(__float2half(tie)), __half_as_ushort(__float2half(tie * 1.0001f)),
           __half_as_ushort(__double2half(tie * (1 + 1e-12))),
           __half_as_ushort(__float2half(widened * 1.5f))},
          __half_as_ushort(__hmul(value, value))};
}

__global__ void convertAll(Result *results) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  results[index] = convert(index);
}

int main() {
  Result *results;
  cudaMallocManaged(&results, kCount * sizeof(Result));
  convertAll<<<kCount / 128, 128>>>(results);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  int wrong = 0;
  for (unsigned index = 0; index < kCount; ++index) {
    const Result &found = results[index];
    const Result right = convert(index);
    wrong +=
        std::isnan(right.widened) ? !std::isnan(found.widened) : found.widened != right.widened;
    for (int form = 0; form < 4; ++form)
      wrong += found.narrowed[form] != right.narrowed[form];
    wrong += found.product != right.product;
  }
  printf("%d wrong\n", wrong);
}
