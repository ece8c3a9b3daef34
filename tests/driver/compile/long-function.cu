// A function whose frame stays the same for over 64 KiB links with its debug information.
// RUN: vxcc -lineinfo --device-only %s -o %t

#define TIMES_8(x) x x x x x x x x

__device__ __noinline__ void count(int *total) { atomicAdd(total, 1); }

__device__ __noinline__ void countOften(volatile int *cell, int *total) {
  TIMES_8(TIMES_8(TIMES_8(TIMES_8(count(total); *cell = *cell + 1;))))
}

__global__ void kernel(int *cell, int *total) { countOften(cell, total); }
