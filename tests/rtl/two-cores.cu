// CUDA's ways of working across blocks, on two cores: atomics, a lock, and a reduction whose last
// block reads the others' results after a fence. A backend beside libvortex.so is preferred.
// RUN: rm -rf %t && mkdir %t && cp %{build}/tests/rtl/two-cores/librtlsim.so %t
// RUN: cp %{build}/lib/libvortex.so* %t && vxcc -o %t/app %s %t/libvortex.so
// RUN: env LD_LIBRARY_PATH=%t VORTEX_DRIVER=rtlsim VORTEX_RTLSIM_LOCKSTEP=1 %t/app 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: cores 2
// CHECK-DAG: count 1536 sum 768.0 locked 12 total 1178880
// CHECK-DAG: warp instructions agree with simx

#include <cstdio>

constexpr int kBlocks = 12;
constexpr int kThreads = 128;

struct Results {
  int count, lock, locked, finished, total;
  float sum;
  int partial[kBlocks];
};

__global__ void gather(Results *results) {
  __shared__ int blockSum;
  if (threadIdx.x == 0)
    blockSum = 0;
  __syncthreads();
  atomicAdd(&blockSum, blockIdx.x * kThreads + threadIdx.x);
  atomicAdd(&results->count, 1);
  if (threadIdx.x % 32 == 0)
    atomicAdd(&results->sum, 16.0F);
  __syncthreads();
  if (threadIdx.x != 0)
    return;

  volatile Results *shared = results;
  while (atomicCAS(&results->lock, 0, 1) != 0) {
  }
  shared->locked = shared->locked + 1;
  __threadfence();
  atomicExch(&results->lock, 0);

  shared->partial[blockIdx.x] = blockSum;
  __threadfence();
  if (atomicAdd(&results->finished, 1) == kBlocks - 1)
    for (int block = 0; block < kBlocks; ++block)
      results->total += shared->partial[block];
}

int main() {
  int cores = 0;
  cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0);
  Results *results;
  cudaMallocManaged(&results, sizeof(Results));
  *results = {};
  gather<<<kBlocks, kThreads>>>(results);
  cudaDeviceSynchronize();
  printf("cores %d\ncount %d sum %.1f locked %d total %d\n", cores, results->count, results->sum,
         results->locked, results->total);
}
