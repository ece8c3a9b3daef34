// A kernel that waits for one in another stream hangs, and the runtime says why.
// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s

// CHECK: concurrent kernels: 0
// CHECK: vortex: warning: a launch has long been waiting for a kernel of another stream
// CHECK: after the host has given way: cudaSuccess

#include <cstdio>
#include <poll.h>
#include <unistd.h>

enum State { kNotStarted, kWaiting, kReleased };

__global__ void waitForRelease(volatile State *state) {
  *state = kWaiting;
  while (*state != kReleased) {
  }
}

__global__ void release(volatile State *state) { *state = kReleased; }

int main() {
  int errors[2];
  if (pipe(errors) != 0 || dup2(errors[1], STDERR_FILENO) < 0)
    return 1;
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("concurrent kernels: %d\n", device.concurrentKernels);

  State *cell;
  cudaMallocHost(&cell, sizeof *cell);
  volatile State &state = *cell = kNotStarted;
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  waitForRelease<<<1, 1, 0, first>>>(cell);
  while (state == kNotStarted)
    usleep(1000);
  release<<<1, 1, 0, second>>>(cell);

  pollfd input{errors[0], POLLIN, 0};
  char message[512] = "";
  if (poll(&input, 1, 60'000) == 1 && read(errors[0], message, sizeof message - 1) > 0)
    printf("%s", message);
  state = kReleased;
  printf("after the host has given way: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
