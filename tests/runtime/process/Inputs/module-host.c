/* Runs the kernel of module.cu through the driver API, from C. */

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvToolsExt.h>
#include <vortex.h>
#include <vortex_ext.h>

#include <string.h>

static void check(CUresult result) {
  const char *name;
  cuGetErrorName(result, &name);
  if (result != CUDA_SUCCESS) {
    puts(name);
    exit(0);
  }
}

static CUtexObject makeTexture(void) {
  static const unsigned char texels[] = {0, 255};
  const CUDA_ARRAY_DESCRIPTOR shape = {2, 1, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
  const CUDA_TEXTURE_DESC sampling = {.filterMode = CU_TR_FILTER_MODE_LINEAR};
  CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                        .srcHost = texels,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .WidthInBytes = 2,
                        .Height = 1};
  CUtexObject texture;
  check(cuArrayCreate(&copy.dstArray, &shape));
  check(cuMemcpy2D(&copy));
  resource.res.array.hArray = copy.dstArray;
  check(cuTexObjectCreate(&texture, &resource, &sampling, NULL));
  return texture;
}

int main(int argc, char **argv) {
  CUcontext context;
  CUmodule module;
  CUfunction function;
  CUdeviceptr offset, out;
  CUtexObject texture;
  CUresult (*synchronize)(void);
  void *arguments[] = {&texture, &out}, *entry;
  check(cuInit(0));
  check(cuCtxCreate(&context, 0, 0));
  check(argc > 1 ? cuModuleLoad(&module, argv[1]) : cuModuleLoadData(&module, ".version 8.0"));
  check(cuModuleGetFunction(&function, module, "sample"));
  check(cuModuleGetGlobal(&offset, NULL, module, "offset"));
  check(cuMemsetD32(offset, 7, 1));
  check(cuMemAllocManaged(&out, sizeof(float), CU_MEM_ATTACH_GLOBAL));
  texture = makeTexture();
  check(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
  check(cuGetProcAddress("cuCtxSynchronize", &entry, CUDA_VERSION, 0, NULL));
  memcpy(&synchronize, &entry, sizeof entry);
  nvtxRangePush("wait");
  check(synchronize());
  nvtxRangePop();
  printf("sampled %.2f\n", *(float *)out);
  check(cuModuleGetFunction(&function, module, "other"));
  return 1;
}
