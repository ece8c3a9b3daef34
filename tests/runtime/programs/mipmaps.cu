// flags: -lcuda
// Mipmapped arrays, and how a lookup chooses and blends their levels.
#include "check_driver.h"

#include <vector>

constexpr int kLookups = 25;

__global__ void look(float *out, cudaTextureObject_t texture) {
  for (const float level : {-1.f, 0.f, .25f, .3f, .49f, .5f, .51f, .9f, 1.f, 1.5f, 2.5f, 3.f, 9.f})
    *out++ = tex2DLod<float>(texture, .3f, .6f, level);
  *out++ = tex2D<float>(texture, .3f, .6f);
  for (const float step : {0.f, .125f, .2f, .25f, .4f, .5f, 1.f})
    *out++ = tex2DGrad<float>(texture, .3f, .6f, {step, 0}, {0, step});
  *out++ = tex2DGrad<float>(texture, .3f, .6f, {0, -.5f}, {.125f, 0});
  *out++ = tex2DLod<float>(texture, .9f, .1f, 0);
  *out++ = tex2DLod<float>(texture, .9f, .1f, 1);
  *out++ = tex2DLod<float>(texture, .9f, .1f, 2);
}

void showLookups(const char *what, cudaMipmappedArray_t array, const cudaTextureDesc &sampling) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  resource.res.mipmap.mipmap = array;
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  float *out = zeros<float>(kLookups);
  look<<<1, 1>>>(out, texture);
  printf("%s:", what);
  for (int index = 0; index < kLookups; ++index)
    printf(" %g", fetch(out + index));
  printf("\n");
  CHECK(cudaDestroyTextureObject(texture));
}

void showLevels(cudaExtent extent, unsigned count, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t array;
  CHECK(cudaMallocMipmappedArray(&array, &format, extent, count, flags));
  cudaArray_t level;
  for (unsigned index = 0; cudaGetMipmappedArrayLevel(&level, array, index) == cudaSuccess;
       ++index) {
    CHECK(cudaArrayGetInfo(nullptr, &extent, nullptr, level));
    printf("%zux%zux%zu ", extent.width, extent.height, extent.depth);
  }
  SHOW(cudaFreeMipmappedArray(array));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  showLevels({8, 8, 0}, 0);
  showLevels({10, 3, 0}, 9);
  showLevels({4, 0, 0}, 2);
  showLevels({2, 2, 8}, 9);
  showLevels({4, 2, 16}, 9, cudaArrayLayered);
  showLevels({2, 2, 6}, 9, cudaArrayCubemap);
  SHOW(cudaFreeMipmappedArray(nullptr));

  const CUDA_ARRAY3D_DESCRIPTOR shape = {8, 8, 0, CU_AD_FORMAT_FLOAT, 1, 0};
  CUmipmappedArray made;
  CHECK(cuMipmappedArrayCreate(&made, &shape, 4));
  for (int index = 0; index < 4; ++index) {
    CUarray level;
    CHECK(cuMipmappedArrayGetLevel(&level, made, index));
    const int width = 8 >> index;
    std::vector<float> texels(width * width, index * 256.f);
    texels[width - 1] += index < 3;
    CHECK(cudaMemcpy2DToArray(cudaArray_t(level), 0, 0, texels.data(), width * 4, width * 4, width,
                              cudaMemcpyHostToDevice));
  }
  const auto array = cudaMipmappedArray_t(made);
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = true;
  showLookups("clamped to 0", array, sampling);
  sampling.maxMipmapLevelClamp = 3;
  showLookups("nearest", array, sampling);
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  showLookups("blended", array, sampling);
  sampling.mipmapLevelBias = .5f;
  showLookups("biased", array, sampling);
  SHOW(cuMipmappedArrayDestroy(made));
}
