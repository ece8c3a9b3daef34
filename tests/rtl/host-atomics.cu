// The host and a kernel add to one word. simx loses no addition, and rtlsim stops before it would.
// RUN: vxcc -o %t %s
// RUN: env VORTEX_DRIVER=simx %t 0 | FileCheck %s
// RUN: not --crash env VORTEX_DRIVER=rtlsim %t 0 2>&1 | FileCheck %s --check-prefix=STOP

// The two halves of a 64-bit word do not disturb each other.
// RUN: env VORTEX_DRIVER=rtlsim %t 1 | FileCheck %s

// CHECK: 0 additions lost
// STOP: rtlsim: cannot go on in kernel 'add({{.*}})':
// STOP-SAME: the host has changed a word during the kernel's atomic

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

struct Counters {
  unsigned totals[2];
  volatile unsigned byKernel;
  volatile bool isDone;
};

__global__ void add(Counters *counters) {
  while (!counters->isDone) {
    atomicAdd_system(&counters->totals[0], 1);
    counters->byKernel = counters->byKernel + 1;
  }
}

int main(int, char **arguments) {
  constexpr unsigned kByHost = 50;
  Counters *counters;
  cudaMallocManaged(&counters, sizeof *counters);
  cudaMemset(counters, 0, sizeof *counters);
  cudaDeviceSynchronize();

  add<<<1, 1>>>(counters);
  for (unsigned round = 0; round < kByHost; ++round) {
    for (const unsigned seen = counters->byKernel; counters->byKernel == seen;)
      usleep(100);
    __atomic_fetch_add(&counters->totals[atoi(arguments[1])], 1, __ATOMIC_SEQ_CST);
  }
  counters->isDone = true;
  cudaDeviceSynchronize();
  const unsigned counted = counters->totals[0] + counters->totals[1];
  printf("%u additions lost\n", kByHost + counters->byKernel - counted);
}
