// Runs the kernels of features.ptx.
#include <cstdio>
#include <cuda.h>

void runFeatures(CUmodule module) {
  CUfunction kernel;
  cuModuleGetFunction(&kernel, module, "features");
  int *out;
  cudaMallocManaged(&out, 4 * 8 * sizeof(int));
  int pair[2] = {11, 22};
  void *arguments[] = {&out, pair};
  std::printf("too many threads: %d\n",
              cuLaunchKernel(kernel, 1, 1, 1, 65, 1, 1, 16, nullptr, arguments, nullptr));
  cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 16, nullptr, arguments, nullptr);
  std::printf("status: %d\n", cuCtxSynchronize());
  for (const int *row = out; row < out + 32; row += 8)
    std::printf("%d %d %d %d %d %d %d\n", row[0], row[1], row[2], row[3], row[4], row[5], row[6]);

  for (const char *name : {"counter", "grid", "weights"}) {
    CUdeviceptr address;
    size_t size = 0;
    unsigned first = 0;
    cuModuleGetGlobal(&address, &size, module, name);
    cuMemcpyDtoH(&first, address, sizeof first);
    std::printf("%s: %zu bytes, %#x\n", name, size, first);
  }
}

void runImages(CUmodule module) {
  float texels[2][2] = {{1, 2}, {4, 8}};
  cudaResourceDesc resource{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t &array = resource.res.array.array;
  cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  cudaMemcpy2DToArray(array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice);
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  cudaCreateSurfaceObject(&surface, &resource);

  CUfunction kernel;
  cuModuleGetFunction(&kernel, module, "images");
  float *out;
  cudaMallocManaged(&out, 8 * sizeof(float));
  void *arguments[] = {&out, &texture, &surface};
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  std::printf("status: %d\n", cuCtxSynchronize());
  for (int index = 0; index < 8; ++index)
    std::printf("%g ", out[index]);
  cudaMemcpy2DFromArray(texels, 8, array, 0, 0, 8, 2, cudaMemcpyDeviceToHost);
  std::printf("and %g %g\n", texels[0][0], texels[0][1]);
}

int main(int, char **arguments) {
  cudaFree(nullptr);
  CUmodule module;
  if (cuModuleLoad(&module, arguments[1]) != CUDA_SUCCESS)
    return 1;
  runFeatures(module);
  runImages(module);
}
