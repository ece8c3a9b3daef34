// flags: -lcuda
// The driver API, mixed with the runtime API.
#include "check.h"

#include <cuda.h>

#define DRIVER(call) report(#call, call)

__global__ void scale(int *cells, char by, long long plus) {
  cells[threadIdx.x] = cells[threadIdx.x] * by + plus;
}

static void report(const char *call, CUresult result) {
  const char *name;
  cuGetErrorName(result, &name);
  if (result != CUDA_SUCCESS)
    printf("%s: %s\n", call, name);
}

int main() {
  CUdevice device;
  CUcontext context, current;
  CUdeviceptr cells, base;
  DRIVER(cuDeviceGet(&device, 0));
  DRIVER(cuInit(1));
  DRIVER(cuInit(0));
  DRIVER(cuDeviceGet(&device, 99));
  DRIVER(cuDeviceGet(&device, 0));
  DRIVER(cuMemAlloc(&cells, 16));
  DRIVER(cuCtxPopCurrent(&current));
  DRIVER(cuDevicePrimaryCtxRetain(&context, device));
  DRIVER(cuCtxPushCurrent(context));
  DRIVER(cuCtxGetCurrent(&current));
  int lanes;
  DRIVER(cuDeviceGetAttribute(&lanes, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
  printf("current %d, lanes %d\n", current == context, lanes);

  DRIVER(cuMemAlloc(&cells, 0));
  DRIVER(cuMemAlloc(&cells, 16));
  DRIVER(cuMemsetD32(cells, 1000, 4));
  DRIVER(cuMemsetD16(cells + 4, 1, 2));
  DRIVER(cuMemsetD32(cells + 2, 0, 1));
  size_t size;
  DRIVER(cuMemGetAddressRange(&base, &size, cells + 5));
  CUmemorytype type;
  DRIVER(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, cells));
  printf("base %d, size %zu, type %d\n", base == cells, size, type);

  CUfunction function;
  CUstream stream;
  CHECK(cudaGetFuncBySymbol(&function, (void *)scale));
  DRIVER(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  struct {
    CUdeviceptr cells;
    char by;
    long long plus;
  } packed = {cells, 2, 1};
  void *pointers[] = {&packed.cells, &packed.by, &packed.plus};
  size = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  DRIVER(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, stream, pointers, nullptr));
  DRIVER(cuLaunchKernel(function, 1, 1, 1, 2, 1, 1, 0, stream, nullptr, extra));
  DRIVER(cuLaunchKernel(function, 1, 1, 1, 2000, 1, 1, 0, stream, pointers, nullptr));
  int host[4];
  DRIVER(cuMemcpyDtoH(host, cells, sizeof host));
  printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);

  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = cells;
  copy.srcPitch = 8;
  copy.srcXInBytes = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = host;
  copy.dstPitch = copy.WidthInBytes = 4;
  copy.Height = 2;
  DRIVER(cuMemcpy2D(&copy));
  printf("column %d %d\n", host[0], host[1]);

  CUmodule module;
  DRIVER(cuModuleLoad(&module, "/no/such/file"));
  DRIVER(cuMemFree(cells));
  DRIVER(cuMemFree(cells));
  SHOW(cudaGetLastError());
}
