// Only what has changed goes to the device, and only what is read comes back.
// RUN: vxcc --vortex=upstream %s -o %t
// RUN: %{upstream} VORTEX_LOG=1 %t 2>&1 | FileCheck %s

#include <cstdio>
#include <vector>

__global__ void addFirst(int *words, const int *step) { words[threadIdx.x] += *step; }

int main() {
  constexpr size_t kBytes = 4'000'000;
  const std::vector<int> ones(kBytes / sizeof(int), 1);
  int *words, *unused, *step;
  cudaMalloc(&words, kBytes);
  cudaMalloc(&unused, kBytes);
  cudaMallocManaged(&step, sizeof *step);
  cudaMemcpy(words, ones.data(), kBytes, cudaMemcpyHostToDevice);
  int first = 0;
  for (*step = 1; *step <= 50; ++*step) {
    addFirst<<<1, 32>>>(words, step);
    cudaMemcpy(&first, words, sizeof first, cudaMemcpyDeviceToHost);
  }
  // CHECK: sum 1276
  fprintf(stderr, "sum %d\n", first);
  // CHECK: upstream copies: to_device=40{{[0-9]{5} from_device=[0-9]{1,5}$}}
}
