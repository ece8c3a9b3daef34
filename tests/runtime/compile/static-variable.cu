// A module's static variable has its plain name, and the host may write it.
//
// RUN: vxcc -ptx -DMODULE %s -o %t.ptx && vxcc %s -o %t && %t %t.ptx

#include <cuda.h>

#ifdef MODULE
static __constant__ int setting;
extern "C" __global__ void report(int *out) { *out = setting; }
#else
int main(int, char **arguments) {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr setting;
  cuModuleLoad(&module, arguments[1]);
  cuModuleGetFunction(&kernel, module, "report");
  assert(cuModuleGetGlobal(&setting, nullptr, module, "setting") == CUDA_SUCCESS);
  cuMemsetD32(setting, 7, 1);
  void *parameters[] = {&out};
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters, nullptr);
  cuCtxSynchronize();
  assert(*out == 7);
}
#endif
