// The input was never copied in.
#include "../Memory.h"

__global__ void twice(const float *in, float *out) {
  float value = in[threadIdx.x]; // BUG: uninitialised-read
  out[threadIdx.x] = 2 * value;
}

int main() {
  twice<<<1, 64>>>(uninitialised<float>(64), zeros<float>(64));
  cudaDeviceSynchronize();
}
