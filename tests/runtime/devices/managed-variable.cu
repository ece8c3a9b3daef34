// A __managed__ variable lies on one device. A second copy of it would give wrong results.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_DEVICES=2 %t 2>&1 | FileCheck %s
// CHECK: vortex: error: {{.*}} __managed__ variable 'total' are in use on another device
// CHECK-NEXT: cudaErrorNotSupported, total 6
// CHECK-NEXT: cudaSuccess, total 7

__managed__ int total = 5;

__global__ void addOne() { ++total; }

void addOn(int device) {
  cudaSetDevice(device);
  addOne<<<1, 1>>>();
  cudaDeviceSynchronize();
}

void report() { printf("%s, total %d\n", cudaGetErrorName(cudaGetLastError()), total); }

int main() {
  addOn(1);
  addOn(0);
  report();
  cudaSetDevice(1);
  cudaDeviceReset();
  addOn(0);
  report();
}
