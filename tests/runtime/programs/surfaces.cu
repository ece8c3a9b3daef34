// Surface objects, textures on linear and pitched memory, narrow formats, and what is refused.
#include "check.h"

__global__ void paint(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_short2(x, -y), surface, x * sizeof(short2), y, cudaBoundaryModeZero);
}

__global__ void inspect(cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
  short2 inside;
  surf2Dread(&inside, surface, 8, 1);
  const short2 clamped = surf2Dread<short2>(surface, 400, -3, cudaBoundaryModeClamp);
  const short2 zero = surf2Dread<short2>(surface, 4, 3, cudaBoundaryModeZero);
  printf("%d %d, %d %d, %d %d\n", inside.x, inside.y, clamped.x, clamped.y, zero.x, zero.y);
  const int4 wide = tex2D<int4>(texture, 3.5f, 2.5f);
  printf("widened %d %d %d %d, first %d\n", wide.x, wide.y, wide.z, wide.w,
         tex2D<short>(texture, 4, 0));
}

__global__ void volume(cudaSurfaceObject_t surface) {
  surf3Dwrite((unsigned char)200, surface, 3, 1, 1);
  printf("volume %d\n", surf3Dread<unsigned char>(surface, 3, 1, 1));
}

__global__ void readLinear(cudaTextureObject_t bytes, cudaTextureObject_t pitched) {
  for (int index : {-1, 0, 9, 10})
    printf("fetch %d: %d\n", index, tex1Dfetch<unsigned char>(bytes, index));
  const float4 texel = tex2D<float4>(pitched, 2.25f, 1.0f);
  printf("pitched %.5f %g %g %g\n", texel.x, texel.y, texel.z, texel.w);
}

__global__ void stray(cudaSurfaceObject_t surface) { surf2Dwrite(0, surface, 400, 0); }

int main() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaArray_t &array = resource.res.array.array;
  CHECK(cudaMallocArray(&array, &format, 5, 3, cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture, pitched;
  cudaTextureDesc sampling = {};
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  paint<<<1, dim3(8, 4)>>>(surface);
  inspect<<<1, 1>>>(surface, texture);
  short2 rows[2][2];
  CHECK(cudaMemcpy2DFromArray(rows, 8, array, 12, 1, 8, 2, cudaMemcpyDeviceToHost));
  printf("copied %d %d, %d %d\n", rows[0][0].x, rows[0][0].y, rows[1][1].x, rows[1][1].y);
  SHOW(cudaMemcpy2DFromArray(rows, 8, array, 16, 1, 8, 2, cudaMemcpyDeviceToHost));

  sampling.filterMode = cudaFilterModeLinear;
  SHOW(cudaCreateTextureObject(&pitched, &resource, &sampling, nullptr));
  format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  SHOW(cudaMallocArray(&array, &format, 4, 4));
  format = cudaCreateChannelDesc<int>();
  CHECK(cudaMallocArray(&array, &format, 4, 4));
  sampling = {};
  sampling.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&pitched, &resource, &sampling, nullptr));
  cudaSurfaceObject_t other;
  SHOW(cudaCreateSurfaceObject(&other, &resource));

  format = cudaCreateChannelDesc<unsigned char>();
  CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 2, 2), cudaArraySurfaceLoadStore));
  CHECK(cudaCreateSurfaceObject(&other, &resource));
  volume<<<1, 1>>>(other);
  CHECK(cudaDeviceSynchronize());

  unsigned char host[64];
  for (int index = 0; index < 64; ++index)
    host[index] = 3 * index + 1;
  unsigned char *device = zeros<unsigned char>(64);
  CHECK(cudaMemcpy(device, host, 64, cudaMemcpyHostToDevice));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {device, format, 8, 2, 32};
  sampling.filterMode = cudaFilterModeLinear;
  CHECK(cudaCreateTextureObject(&pitched, &resource, &sampling, nullptr));
  resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device, format, 10};
  sampling = {};
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  readLinear<<<1, 1>>>(texture, pitched);
  CHECK(cudaDeviceSynchronize());

  stray<<<1, 1>>>(surface);
  SHOW(cudaDeviceSynchronize());
}
