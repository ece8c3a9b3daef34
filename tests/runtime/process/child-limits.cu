// What no GPU can record: a lowered limit counts every launch, where a GPU's depends on timing, and
// nvcc 13.0 cannot link cudaEventRecordWithFlags in a kernel.
// RUN: vxcc -rdc=true -run %s -o %t | FileCheck %s
// CHECK: 64 accepted
// CHECK-NEXT: cudaSuccess, then cudaErrorInvalidValue

__global__ void idle() {}

__global__ void parent() {
  int accepted = 0;
  for (int index = 0; index < 100; ++index) {
    idle<<<1, 1>>>();
    accepted += cudaGetLastError() == cudaSuccess;
  }
  printf("%d accepted\n", accepted);

  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  const cudaError_t plain = cudaEventRecordWithFlags(event);
  const cudaError_t external = cudaEventRecordWithFlags(event, 0, cudaEventRecordExternal);
  printf("%s, then %s\n", cudaGetErrorName(plain), cudaGetErrorName(external));
}

int main() {
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 64);
  parent<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
