// NVRTC looks for a header beside the file that a program is named after. Virtual memory needs no
// context, even where the current one has been destroyed.
//
// RUN: rm -rf %t && mkdir -p %t/kernels && cd %t && echo '#define FOUND' > kernels/near.h
// RUN: vxcc %s -lnvrtc -o app && ./app

#include <cuda.h>
#include <nvrtc.h>

int main() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, "#include \"near.h\"\nFOUND", "kernels/k.cu", 0, nullptr, nullptr);
  const char *option = "--no-source-include";
  assert(nvrtcCompileProgram(program, 1, &option) == NVRTC_ERROR_COMPILATION);
  assert(nvrtcCompileProgram(program, 0, nullptr) == NVRTC_SUCCESS);

  CUcontext first, second;
  cuInit(0);
  cuCtxCreate(&first, 0, 0);
  cuCtxCreate(&second, 0, 0);
  cuCtxDestroy(first);
  cuCtxDestroy(second);
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED};
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  size_t unit = 0;
  CUmemGenericAllocationHandle memory;
  cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  assert(cuMemCreate(&memory, unit, &properties, 0) == CUDA_SUCCESS);
}
