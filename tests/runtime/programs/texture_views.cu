// A view reads some layers and levels of an array, in another format.
#include "check.h"

__global__ void readLayer(cudaTextureObject_t texture, int layer) {
  printf("layer %d: %x\n", layer, tex2DLayered<unsigned>(texture, 0, 0, layer));
}

__global__ void readLevel(cudaTextureObject_t texture, int level) {
  printf("level %d: %u\n", level, tex2DLod<unsigned>(texture, 0, 0, level));
}

static const cudaChannelFormatDesc kWords = cudaCreateChannelDesc<unsigned>();

static void layers() {
  unsigned words[] = {0x04030201, 0x14131211, 0x24232221, 0x34333231};
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaMemcpy3DParms copy{};
  copy.extent = {1, 1, 4};
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<uchar4>();
  CHECK(cudaMalloc3DArray(&copy.dstArray, &bytes, copy.extent, cudaArrayLayered));
  copy.srcPtr = {words, 4, 4, 1};
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  resource.res.array.array = copy.dstArray;

  const cudaTextureDesc sampling{};
  cudaResourceViewDesc view{cudaResViewFormatUnsignedInt1, 1, 1, 4, 0, 0, 1, 2}, kept;
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
  for (int layer = 0; layer < 3; ++layer)
    readLayer<<<1, 1>>>(texture, layer);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGetTextureObjectResourceViewDesc(&kept, texture));
  printf("kept: format %d, layers %u to %u\n", kept.format, kept.firstLayer, kept.lastLayer);

  view.format = cudaResViewFormatUnsignedChar2;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
}

static void levels() {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &kWords, {8, 8, 0}, 4));
  for (unsigned index = 0; index < 4; ++index) {
    cudaArray_t level;
    const unsigned word = 100 + index;
    CHECK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, index));
    CHECK(cudaMemcpy2DToArray(level, 0, 0, &word, 4, 4, 1, cudaMemcpyHostToDevice));
  }
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  sampling.maxMipmapLevelClamp = 3;
  const cudaResourceViewDesc view{cudaResViewFormatUnsignedInt1, 8, 8, 0, 1, 2};
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
  for (int level = 0; level < 3; ++level)
    readLevel<<<1, 1>>>(texture, level);
  CHECK(cudaDeviceSynchronize());
}

int main() {
  layers();
  levels();
}
