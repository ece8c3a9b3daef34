// The ways in which a family of launches is cut short.
// RUN: vxcc -rdc=true %s -o %t
// RUN: %t fault 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: %t twice 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: %t own 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: timeout 60 %t interrupt 2>&1 | FileCheck %s --check-prefix=INTERRUPT
// RUN: timeout 60 %t bystander 2>&1 | FileCheck %s --check-prefix=BYSTANDER
// RUN: timeout 60 %t exit

// FAULT: store to an illegal address in kernel 'store(int*)', {{.*}}, descended from 'top()'
// FAULT-NEXT: cudaErrorIllegalAddress
// BAD: impossible child launch in kernel 'misuse(bool)'
// BAD-NEXT: cudaErrorLaunchFailure
// INTERRUPT: in kernel 'again(int volatile*)'
// INTERRUPT-NEXT: cudaErrorLaunchTimeout
// BYSTANDER-NOT: again
// BYSTANDER: store to an illegal address in kernel 'store(int*)'
// BYSTANDER-NEXT: cudaErrorIllegalAddress

#include <vortex_ext.h>

#include <cstdio>
#include <string>

__global__ void store(int *at) { *at = 1; }
__global__ void middle() { store<<<1, 1>>>(nullptr); }
__global__ void top() { middle<<<1, 1>>>(); }

__device__ long long ownBuffer[32];
__global__ void misuse(bool usesOwnBuffer) {
  void *buffer = usesOwnBuffer ? ownBuffer + 16 : cudaGetParameterBuffer(8, 8);
  for (int round = 0; round < 2; ++round)
    cudaLaunchDevice((void *)middle, buffer, 1, 1);
}

__global__ void again(volatile int *rounds) {
  *rounds = *rounds + 1;
  again<<<1, 1, 0, cudaStreamTailLaunch>>>(rounds);
}

void startEndlessFamily() {
  int *rounds;
  cudaMallocHost(&rounds, sizeof(int));
  *rounds = 0;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  again<<<1, 1, 0, stream>>>(rounds);
  while (*(volatile int *)rounds < 10) {
  }
}

int main(int, char **arguments) {
  const std::string how = arguments[1];
  if (how == "interrupt" || how == "bystander" || how == "exit")
    startEndlessFamily();
  if (how == "exit")
    return 0;

  if (how == "interrupt") {
    vx_device_h device;
    vx_device_open(0, &device);
    vx_device_interrupt(device);
  } else if (how == "twice" || how == "own") {
    misuse<<<1, 1>>>(how == "own");
  } else {
    top<<<1, 1>>>();
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
