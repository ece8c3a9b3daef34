// An image of format 1 keeps its print buffer and its shared size in its own memory. Launches of
// one in two streams must still each have their own. Inputs/printing-kernel.cu is its source.

// RUN: vxcc %s -o %t
// DEFINE: %{images} = %{source}/tests/isa/image
// RUN: env VORTEX_DRIVER=simx %t %{images}/version-1-printf.vxbin | FileCheck %s
// RUN: env VORTEX_DRIVER=rtlsim %t %{images}/version-1-printf.vxbin | FileCheck %s
// RUN: env VORTEX_DRIVER=simx %t %{images}/version-2.vxbin | FileCheck %s
// RUN: env VORTEX_DRIVER=rtlsim %t %{images}/version-2.vxbin | FileCheck %s

// CHECK:      sum of 10 numbers in 40 bytes: 145
// CHECK-NEXT: alone: cudaSuccess
// CHECK-DAG:  sum of 100 numbers in 400 bytes: 14950
// CHECK-DAG:  sum of 300 numbers in 1200 bytes: 134850
// CHECK-NEXT: together: cudaSuccess

#include <cstdio>
#include <cuda.h>
#include <future>

/// Holds the streams up until all have their launch.
static cudaError_t runAtOnce(CUfunction sum, std::initializer_list<int> counts) {
  std::promise<void> opening;
  std::future<void> opened = opening.get_future();
  const auto gate = [](void *future) { static_cast<std::future<void> *>(future)->wait(); };
  cudaLaunchHostFunc(cudaStreamLegacy, gate, &opened);
  for (int count : counts) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    void *parameters[] = {&count};
    cuLaunchKernel(sum, 1, 1, 1, 64, 1, 1, count * sizeof(int), stream, parameters, nullptr);
  }
  opening.set_value();
  return cudaDeviceSynchronize();
}

int main(int, char **arguments) {
  CUmodule module;
  CUfunction sum;
  if (cudaFree(nullptr) || cuModuleLoad(&module, arguments[1]) ||
      cuModuleGetFunction(&sum, module, "sum"))
    return 1;
  printf("alone: %s\n", cudaGetErrorName(runAtOnce(sum, {10})));
  printf("together: %s\n", cudaGetErrorName(runAtOnce(sum, {100, 300})));
}
