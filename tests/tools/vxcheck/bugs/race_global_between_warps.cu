// A stencil updates in place.
#include "../Memory.h"

__global__ void smooth(float *x) {
  int i = threadIdx.x;
  float other = x[(i + 32) % 128]; // BUG: data-race
  x[i] = other / 2;                // BUG: data-race
}

int main() {
  smooth<<<1, 128>>>(counting<float>(128));
  cudaDeviceSynchronize();
}
