// Calls one function of each kind that returns more than a status.

#include <cstdio>
#include <cuda.h>
#include <vortex2.h>

__managed__ int cells[4096];

__global__ void increment() { ++cells[4095]; }

int main(int argc, char **) {
  if (argc > 1)
    return 0;
  int count = -1;
  const cudaError_t error = cudaGetDeviceCount(&count);
  printf("%d devices, %s, %s\n", count, cudaGetErrorName(error), cudaGetErrorString(error));

  cells[4095] = 7;
  increment<<<1, 1>>>();
  printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
  cudaDeviceSynchronize();
  printf("cell %d\n", cells[4095]);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  printf("channels %d %d %d %d\n", format.x, format.y, format.z, format.w);

  const char *name = nullptr;
  const char *message = nullptr;
  const CUresult result = cuInit(0);
  cuGetErrorName(result, &name);
  cuGetErrorString(result, &message);
  printf("%s, %s\n", name, message);

  vx_device_h device = nullptr;
  puts(vx_result_string(vx_device_open(0, &device)));
}
