// Kernels that diverge, spill, share a name, and use several streams and kinds of memory.
#include <cstdio>

__global__ void quarter(float *data) {
  if (threadIdx.x % 4 == 0)
    data[threadIdx.x] = fmaf(data[threadIdx.x], 3, 1);
}

__global__ void lookUp(int *data) {
  volatile int table[8];
#pragma unroll
  for (int i = 0; i < 8; ++i)
    table[i] = i;
  data[threadIdx.x] = table[threadIdx.x % 8];
}

__global__ void count(int *total) { atomicAdd(total, threadIdx.x); }
__global__ void count(unsigned *total) { *total = __shfl_sync(~0U, *total, 0); }

int main() {
  void *device = nullptr;
  void *pinned = nullptr;
  cudaMalloc(&device, 1024);
  cudaMallocHost(&pinned, 1024);
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);

  cudaMemset(device, 0, 1024);
  for (int i = 0; i < 3; ++i)
    quarter<<<1, 64>>>(static_cast<float *>(device));
  lookUp<<<1, 32>>>(static_cast<int *>(device));
  count<<<1, 20>>>(static_cast<int *>(device));
  count<<<1, 32, 0, stream>>>(static_cast<unsigned *>(device));
  cudaMemcpy2DAsync(pinned, 64, device, 128, 16, 4, cudaMemcpyDefault, stream);
  cudaMemcpy(static_cast<char *>(device) + 512, device, 100, cudaMemcpyDefault);
  cudaMemcpy(device, pinned, 10, cudaMemcpyDefault);
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
