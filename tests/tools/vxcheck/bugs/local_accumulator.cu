// A sum starts from nothing.
#include "../Memory.h"

__global__ void sum(const float *in, float *out, int count) {
  float total;
  for (int i = 0; i < count; ++i)
    total += in[i]; // BUG: uninitialised-read
  out[threadIdx.x] = total;
}

int main() {
  sum<<<1, 32>>>(counting<float>(9), zeros<float>(32), 9);
  cudaDeviceSynchronize();
}
