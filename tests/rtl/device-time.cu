// clock64, event times and the counters all come from the RTL's cycles.
// RUN: vxcc -I %{build}/include -o %t %s
// RUN: env VORTEX_DRIVER=rtlsim VORTEX_PROFILING=4 %t | FileCheck %s

// CHECK:      the kernel's clock is within the launch
// CHECK-NEXT: the events are as far apart as the launch is long
// CHECK-NEXT: PERF: dcache read hits={{[0-9]+}}
// CHECK-NEXT: PERF: dcache read misses={{[1-9][0-9]*}}
// CHECK-NEXT: PERF: instrs={{[1-9][0-9]*}}, cycles={{[1-9][0-9]*}}, IPC=0.

#include <cmath>
#include <cstdio>
#include <vortex2.h>

__global__ void wait(long long cycles, long long *waited) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
  *waited = clock64() - start;
}

int main() {
  long long *waited;
  cudaMallocManaged(&waited, sizeof *waited);
  cudaEvent_t begin, end;
  cudaEventCreate(&begin);
  cudaEventCreate(&end);
  cudaEventRecord(begin);
  wait<<<1, 1>>>(20000, waited);
  cudaEventRecord(end);
  cudaEventSynchronize(end);

  vx_device_h device;
  uint64_t cycles = 0;
  vx_device_open(0, &device);
  vx_device_mpm_query(device, 0, 0xB00, 0, &cycles);
  if (20000 <= *waited && *waited < cycles && cycles < 22000)
    puts("the kernel's clock is within the launch");

  float milliseconds = 0;
  int kilohertz = 0;
  cudaEventElapsedTime(&milliseconds, begin, end);
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  if (std::fabs(milliseconds * kilohertz - cycles) < 100)
    puts("the events are as far apart as the launch is long");
  vx_device_dump_perf(device, stdout);
}
