// Which calls print what a kernel has printed.
#include "check.h"

__global__ void say() { printf("  kernel\n"); }

template <class Call> void test(const char *what, Call call) {
  printf("%s\n", what);
  say<<<1, 1>>>();
  printf("  before\n");
  call();
  printf("  after\n");
  CHECK(cudaDeviceSynchronize());
}

int main() {
  int *cell = zeros<int>(1), value = 0;
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  test("cudaGetLastError", [] { cudaGetLastError(); });
  test("cudaStreamSynchronize", [] { cudaStreamSynchronize(0); });
  test("cudaEventSynchronize", [&] {
    cudaEventRecord(event);
    cudaEventSynchronize(event);
  });
  test("copy to the host", [&] { fetch(cell); });
  test("copy to the device", [&] { cudaMemcpy(cell, &value, 4, cudaMemcpyHostToDevice); });
  test("cudaFree", [&] { cudaFree(cell); });
  test("cudaDeviceReset", [] { cudaDeviceReset(); });
  printf("exit\n");
  say<<<1, 1>>>();
  printf("  end of main\n");
}
