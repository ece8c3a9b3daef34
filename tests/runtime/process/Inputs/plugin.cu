#include <cstdio>

static __global__ void addOne(int *cell) { ++*cell; }

/// Uses memory and a stream that may be another plug-in's, and leaves an error behind.
extern "C" void use(int **cell, cudaStream_t *stream) {
  printf("found %s\n", cudaGetErrorName(cudaGetLastError()));
  if (!*cell) {
    cudaMallocManaged(cell, sizeof(int));
    cudaStreamCreate(stream);
  }
  addOne<<<1, 1, 0, *stream>>>(*cell);
  const cudaError_t error = cudaStreamSynchronize(*stream);
  printf("%s, count %d\n", cudaGetErrorName(error), **cell);
  cudaSetDevice(9);
}
