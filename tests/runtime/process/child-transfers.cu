// Copies and fills from a kernel do what the same calls do from the host, in order with launches.
// RUN: vxcc -rdc=true -std=c++17 %s -o %t
// RUN: %t | FileCheck %s
// RUN: vxcheck %t | FileCheck %s
// CHECK: checksum 2587583561
// CHECK-NEXT: cudaSuccess
// CHECK-NEXT: checksum 2587583561
// CHECK-NEXT: the same: 1

#include <cstdio>
#include <cstring>

constexpr int kBytes = 40000;

__global__ void number(unsigned char *bytes) { bytes[threadIdx.x] += threadIdx.x; }

__host__ __device__ void transfer(unsigned char *bytes, cudaStream_t last) {
  cudaMemsetAsync(bytes, 0x101, 48);
  cudaMemsetAsync(bytes + 1, 2, 3);
  number<<<1, 200>>>(bytes);
  cudaMemcpyAsync(bytes + 209, bytes + 3, 131, cudaMemcpyDeviceToDevice);
  cudaMemset2DAsync(bytes + 400, 80, 3, 67, 2);
  cudaMemcpy2DAsync(bytes + 600, 6, bytes, 8, 4, 5, cudaMemcpyDeviceToDevice);
  cudaMemset3DAsync({bytes + 700, 4, 4, 3}, 4, {2, 2, 2});
  cudaMemcpy3DParms box = {};
  box.srcPtr = {bytes, 4, 4, 3};
  box.dstPtr = {bytes + 800, 6, 6, 2};
  box.srcPos = {0, 1, 1};
  box.dstPos = {1, 0, 2};
  box.extent = {3, 2, 2};
  box.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3DAsync(&box);
  cudaMemsetAsync(bytes + 1024, 7, 18000);
  cudaMemcpyAsync(bytes + 20000, bytes, 10001, cudaMemcpyDeviceToDevice, last);
}

__global__ void parent(unsigned char *bytes) {
  transfer(bytes, cudaStreamTailLaunch);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

int main() {
  static unsigned char results[2][kBytes];
  unsigned char *bytes;
  cudaMalloc(&bytes, kBytes);
  for (const bool isOnHost : {true, false}) {
    cudaMemset(bytes, 0, kBytes);
    if (isOnHost)
      transfer(bytes, nullptr);
    else
      parent<<<1, 1>>>(bytes);
    cudaMemcpy(results[isOnHost], bytes, kBytes, cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (const unsigned char byte : results[isOnHost])
      sum = sum * 31 + byte;
    printf("checksum %u\n", sum);
  }
  printf("the same: %d\n", memcmp(results[0], results[1], kBytes) == 0);
  cudaFree(bytes);
}
