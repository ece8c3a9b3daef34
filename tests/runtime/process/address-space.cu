// Under a limit on address space, the memory that is said to be free is there. And what is not
// allocated cannot be read, or valgrind would search all of it for pointers at exit.
// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s
// RUN: bash -c 'ulimit -v 16000000 && "$0"' %t | FileCheck %s

#include <cstdio>

__global__ void greet(bool isLast) {
  if (isLast)
    printf("the last of many streams prints\n");
}

int main() {
  size_t free = 0, total = 0;
  cudaMemGetInfo(&free, &total);

  FILE *maps = fopen("/proc/self/maps", "r");
  unsigned long begin, end, readable = 0;
  for (char permission; fscanf(maps, "%lx-%lx %c%*[^\n]", &begin, &end, &permission) == 3;)
    readable += permission == 'r' ? end - begin : 0;
  // CHECK: less than a GiB is readable: 1
  printf("less than a GiB is readable: %d\n", readable > 0 && readable < 1 << 30);

  void *all = nullptr;
  // CHECK: all that is free: cudaSuccess
  printf("all that is free: %s\n", cudaGetErrorName(cudaMalloc(&all, free)));
  cudaFree(all);

  // Launches that overlap each have a print buffer.
  for (int left = 100; left > 0; --left) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    greet<<<1, 1, 0, stream>>>(left == 1);
  }
  // CHECK: the last of many streams prints
  // CHECK: cudaSuccess
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
