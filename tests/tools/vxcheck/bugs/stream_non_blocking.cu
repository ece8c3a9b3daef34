// A non-blocking stream does not wait for the fill in the default stream.
#include "../Memory.h"

__global__ void sum(float *total) {
  atomicAdd(total, 1.0F); // BUG: stream-race
}

int main() {
  cudaStream_t stream = newStream(cudaStreamNonBlocking);
  float *total = zeros<float>(1);
  cudaDeviceSynchronize();
  cudaMemset(total, 0, sizeof(float)); // BUG: stream-race
  sum<<<1, 64, 0, stream>>>(total);
  cudaDeviceSynchronize();
}
