// Runs the kernel that the macro NEEDS chooses: needs THREADS SHARED_BYTES.
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>

__global__ void kernel(int *out) {
#if NEEDS == 1
  atomicCAS(out, 0, __half2int_rn(__float2half(out[1] + 32.25f)));
#elif NEEDS == 2
  *out = *(volatile int *)(out + 1) + blockDim.x;
#elif NEEDS == 3
  volatile char large[300000];
  large[threadIdx.x] = 1;
  *out = large[threadIdx.x] * blockDim.x;
#else
  *out = blockDim.x;
#endif
}

int main(int argc, char **argv) {
  const int threads = argc > 1 ? atoi(argv[1]) : 32;
  const int sharedBytes = argc > 2 ? atoi(argv[2]) : 0;
  int *out = nullptr;
  cudaMalloc(&out, 2 * sizeof(int));
  if (sharedBytes > 48 << 10)
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes);
  kernel<<<1, threads, sharedBytes>>>(out);
  cudaError_t error = cudaGetLastError();
  int result = 0;
  if (error == cudaSuccess)
    error = cudaDeviceSynchronize();
  if (error == cudaSuccess)
    error = cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s %d\n", cudaGetErrorName(error), result);
}
