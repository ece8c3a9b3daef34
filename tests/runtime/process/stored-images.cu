// The images that earlier releases wrote still run. tests/isa/image/ImageTest.cpp has their source.
// RUN: vxcc %s -o %t
// RUN: %t %{source}/tests/isa/image/version-1.vxbin | FileCheck %s
// RUN: %t %{source}/tests/isa/image/version-1-all-sections.vxbin | FileCheck %s

// CHECK: cudaSuccess: 20

#include <cstdio>
#include <cuda.h>

int main(int, char **arguments) {
  char factor = 5;
  int *product;
  cudaMallocManaged(&product, sizeof *product);
  void *parameters[] = {&factor, &product};

  CUmodule module;
  CUfunction scale;
  if (cuModuleLoad(&module, arguments[1]) || cuModuleGetFunction(&scale, module, "scale") ||
      cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters, nullptr))
    return 1;
  const cudaError_t status = cudaDeviceSynchronize();
  printf("%s: %d\n", cudaGetErrorName(status), *product);
}
