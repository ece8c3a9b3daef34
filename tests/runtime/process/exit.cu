// A kernel that never ends keeps neither exit nor Ctrl-C waiting.
// RUN: vxcc %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not={{.}}
// RUN: bash -c 'timeout --preserve-status -k 60 -s INT 0.3 "$0" wait; test $? = 130' %t

#include <cstdio>

__global__ void spin(volatile int *isRunning) {
  for (;;)
    *isRunning = 1;
}

// Older than the first CUDA call, so it is destroyed after the backend has closed.
static struct Oldest {
  ~Oldest() {
    // CHECK: free: cudaSuccess
    printf("free: %s\n", cudaGetErrorName(cudaFreeHost(isRunning)));
    spin<<<1, 1>>>(nullptr);
    // CHECK: kernel: cudaErrorCudartUnloading
    printf("kernel: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  }
  int *isRunning = nullptr;
} oldest;

int main(int argc, char **) {
  cudaMallocHost(&oldest.isRunning, sizeof(int));
  volatile int &isRunning = *oldest.isRunning = 0;
  spin<<<4, 64>>>(&isRunning);
  spin<<<4, 64>>>(&isRunning);
  if (argc > 1)
    cudaDeviceSynchronize();
  while (!isRunning) {
  }
}
