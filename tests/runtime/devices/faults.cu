// A kernel faults on the memory of a device that is not its peer, and only its own device is lost.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_DEVICES=2 %t 2>%t.errors | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERRORS <%t.errors
// RUN: env VORTEX_DEVICES=2 VORTEX_DRIVER=rtlsim %t 2>%t.errors | FileCheck %s
// RUN: env VORTEX_DEVICES=2 not vxcheck %t 2>%t.findings | FileCheck %s
// ERRORS-COUNT-4: error: {{.*}} 'store(int*)'{{.*}}, on device 1, which has no peer access

#include "../programs/check.h"

__global__ void store(int *cell) { *cell = 1; }

void tryToStore(const char *when, int *cell) {
  store<<<1, 1>>>(cell);
  printf("%s: %s\n", when, cudaGetErrorName(cudaDeviceSynchronize()));
}

int main() {
  int *cell = zeros<int>(1);
  CHECK(cudaDeviceEnablePeerAccess(1, 0));
  CHECK(cudaSetDevice(1));
  tryToStore("with access the other way", cell);
  // CHECK: with access the other way: cudaErrorIllegalAddress
  CHECK(cudaSetDevice(0));
  printf("the other device goes on, with %d\n", fetch(cell));
  // CHECK-NEXT: the other device goes on, with 0
  CHECK(cudaSetDevice(1));
  SHOW(cudaFree(nullptr));
  // CHECK-NEXT: cudaErrorIllegalAddress

  CHECK(cudaDeviceReset());
  CHECK(cudaDeviceEnablePeerAccess(0, 0));
  tryToStore("enabled", cell);
  // CHECK-NEXT: enabled: cudaSuccess
  CHECK(cudaDeviceDisablePeerAccess(0));
  tryToStore("disabled", cell);
  // CHECK-NEXT: disabled: cudaErrorIllegalAddress

  CHECK(cudaDeviceReset());
  CHECK(cudaDeviceEnablePeerAccess(0, 0));
  CHECK(cudaDeviceReset());
  tryToStore("after a reset", cell);
  // CHECK-NEXT: after a reset: cudaErrorIllegalAddress

  CHECK(cudaDeviceReset());
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  store<<<1, 1>>>(cell);
  CHECK(cudaEventRecord(event));
  CHECK(cudaSetDevice(0));
  CHECK(cudaStreamWaitEvent(0, event));
  SHOW(cudaStreamSynchronize(0));
  SHOW(cudaStreamSynchronize(0));
  // CHECK-NEXT: cudaErrorIllegalAddress
  // CHECK-NEXT: cudaSuccess
}
