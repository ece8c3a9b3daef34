// flags: -lcuda
// The driver API's arrays, their copies, and the objects through which kernels reach them.
#include "check_driver.h"

#include <numeric>

__global__ void addTexel(cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
  surf3Dwrite(tex3D<int>(texture, 3, 2, 1) + 100, surface, 0, 0, 0);
}

void show(const int *words, int count) {
  for (int index = 0; index < count; ++index)
    printf("%d%c", words[index], index + 1 < count ? ' ' : '\n');
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int numbers[24], back[24] = {};
  std::iota(numbers, numbers + 24, 0);
  const auto linear = CUdeviceptr(zeros<int>(24));

  CUDA_ARRAY3D_DESCRIPTOR shape = {
      4, 3, 2, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
  CUarray box;
  CHECK(cuArray3DCreate(&box, &shape));
  shape = {};
  CHECK(cuArray3DGetDescriptor(&shape, box));
  printf("%zu %zu %zu %d %u %u\n", shape.Width, shape.Height, shape.Depth, shape.Format,
         shape.NumChannels, shape.Flags);
  CUDA_ARRAY_DESCRIPTOR flat = {};
  SHOW(cuArrayGetDescriptor(&flat, box));

  CUDA_MEMCPY3D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = numbers;
  copy.srcPitch = copy.WidthInBytes = 16;
  copy.srcHeight = copy.Height = 3;
  copy.Depth = 2;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = box;
  SHOW(cuMemcpy3D(&copy));
  copy.dstZ = 1;
  SHOW(cuMemcpy3D(&copy));
  SHOW(cuMemcpy3D(nullptr));

  CUDA_RESOURCE_DESC resource = {};
  resource.res.array.hArray = box;
  CUDA_TEXTURE_DESC sampling = {};
  sampling.flags = CU_TRSF_READ_AS_INTEGER;
  sampling.addressMode[1] = CU_TR_ADDRESS_MODE_BORDER;
  CUtexObject texture;
  CUsurfObject surface;
  CHECK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  CHECK(cuSurfObjectCreate(&surface, &resource));
  addTexel<<<1, 1>>>(surface, texture);
  resource = {};
  CHECK(cuSurfObjectGetResourceDesc(&resource, surface));
  printf("surface: %d\n", resource.res.array.hArray == box);
  resource = {};
  CHECK(cuTexObjectGetResourceDesc(&resource, texture));
  CHECK(cuTexObjectGetTextureDesc(&sampling, texture));
  printf("texture: %d %u %d\n", resource.res.array.hArray == box, sampling.flags,
         sampling.addressMode[1]);

  copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = box;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = linear;
  copy.dstPitch = 16;
  copy.dstHeight = copy.Depth = 2;
  copy.dstXInBytes = 4;
  copy.dstY = copy.dstZ = copy.Height = 1;
  copy.WidthInBytes = 8;
  SHOW(cuMemcpy3DAsync(&copy, nullptr));
  SHOW(cuMemsetD2D32(linear, 16, 9, 1, 2));
  SHOW(cuMemsetD2D16Async(linear + 8, 16, 8, 1, 2, nullptr));
  SHOW(cuMemsetD2D8(linear + 64, 8, 7, 1, 2));
  SHOW(cuMemsetD2D32(linear, 6, 9, 1, 2));
  CHECK(cuMemcpyDtoH(back, linear, sizeof back));
  show(back, 24);
  SHOW(cuSurfObjectDestroy(surface));

  flat = {8, 0, CU_AD_FORMAT_SIGNED_INT32, 1};
  CUarray row, otherRow;
  CHECK(cuArrayCreate(&row, &flat));
  CHECK(cuArrayCreate(&otherRow, &flat));
  flat = {};
  SHOW(cuArrayGetDescriptor(&flat, row));
  printf("%zu %zu %d %u\n", flat.Width, flat.Height, flat.Format, flat.NumChannels);
  SHOW(cuMemcpyHtoA(row, 0, numbers, 32));
  SHOW(cuMemcpyHtoA(row, 4, numbers, 32));
  SHOW(cuMemcpyDtoA(otherRow, 0, linear, 32));
  SHOW(cuMemcpyAtoA(otherRow, 4, row, 16, 8));
  SHOW(cuMemcpyAtoD(linear, otherRow, 0, 32));
  SHOW(cuMemcpyAtoH(back, otherRow, 0, 32));
  show(back, 8);
}
