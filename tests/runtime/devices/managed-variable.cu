// All devices share a __managed__ variable, at one address, which outlasts their resets.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_DEVICES=2 %t | FileCheck %s
// RUN: env VORTEX_DEVICES=2 VORTEX_DRIVER=rtlsim %t | FileCheck %s
// RUN: env VORTEX_DEVICES=2 vxcheck --leaks %t | FileCheck %s
// RUN: env VORTEX_DEVICES=2 not vxcheck %t overrun 2>&1 | FileCheck %s --check-prefix=BEYOND
// BEYOND: past the end of {{.*}}'totals'

#include "../programs/check.h"

__managed__ int totals[2] = {5, 0};
__managed__ int other;
__managed__ int *seen;
static __managed__ int launches; // The host never names it.
__device__ int ownLaunches;

__global__ void add(int index) {
  int *const choices[] = {&totals[0], &other, &totals[1], &other};
  ++*choices[2 * index];
  totals[index + 1] = 10 * ++launches + ++ownLaunches;
  seen = totals;
}

void addOn(int device, int index = 0) {
  CHECK(cudaSetDevice(device));
  add<<<1, 1>>>(index);
  CHECK(cudaDeviceSynchronize());
  printf("%d %d, %s address\n", totals[0], totals[1], seen == totals ? "same" : "other");
}

int main(int argc, char **) {
  addOn(1);
  addOn(0, argc - 1);
  // CHECK: 6 11, same address
  // CHECK-NEXT: 7 21, same address

  int *const kept = totals;
  CHECK(cudaSetDevice(1));
  CHECK(cudaDeviceReset());
  addOn(0);
  addOn(1);
  // CHECK-NEXT: 8 32, same address
  // CHECK-NEXT: 9 41, same address

  for (int device : {0, 1}) {
    CHECK(cudaSetDevice(device));
    CHECK(cudaDeviceReset());
  }
  cudaPointerAttributes attributes;
  const int three = 3;
  CHECK(cudaPointerGetAttributes(&attributes, kept));
  CHECK(cudaMemset(kept, 0, sizeof(int)));
  CHECK(cudaMemcpyToSymbol(other, &three, sizeof three));
  addOn(1);
  printf("managed %d, other %d\n", attributes.type == cudaMemoryTypeManaged, other);
  // CHECK-NEXT: 1 51, same address
  // CHECK-NEXT: managed 1, other 3
}
