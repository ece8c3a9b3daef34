// Reads 128 KiB eight times. That fits the second-level cache, so seven passes hit there, however
// long the kernel runs. In a quarter of the cache none does.
// RUN: vxcc -I %{build}/include -o %t %s
// RUN: env VORTEX_DRIVER=rtlsim %t | FileCheck %s
// RUN: env VORTEX_DRIVER=rtlsim VORTEX_RTLSIM_L2_KIB=64 %t | FileCheck %s --check-prefix=SMALL

// CHECK: {{^8[67]}}% hits
// SMALL: {{^0}}% hits

#include <cstdio>
#include <vortex2.h>

__global__ void sweep(float *out, const float *in, int n) {
  float sum = 0;
  for (int pass = 0; pass < 8; ++pass)
    for (int i = threadIdx.x; i < n; i += blockDim.x)
      sum += sqrtf(in[i] + pass);
  out[threadIdx.x] = sum;
}

int main() {
  constexpr int kCount = 32768, kThreads = 1024;
  float *in, *out;
  cudaMalloc(&in, kCount * sizeof(float));
  cudaMalloc(&out, kThreads * sizeof(float));
  cudaMemset(in, 0, kCount * sizeof(float));
  sweep<<<1, kThreads>>>(out, in, kCount);
  cudaDeviceSynchronize();

  vx_device_h device;
  uint64_t hits = 0, misses = 0;
  vx_device_open(0, &device);
  vx_device_mpm_query(device, 5, 0xB03, 0, &hits);
  vx_device_mpm_query(device, 5, 0xB04, 0, &misses);
  printf("%lu%% hits\n", 100 * hits / (hits + misses));
}
