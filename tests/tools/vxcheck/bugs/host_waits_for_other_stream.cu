// The host waits for the wrong stream.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: host-race
}

int main() {
  int *x = nullptr;
  cudaMallocManaged(&x, 256);
  cudaStream_t used = newStream(), other = newStream();
  fill<<<1, 64, 0, used>>>(x);
  cudaStreamSynchronize(other);
  std::printf("%d\n", x[63]); // BUG: host-race
  cudaDeviceSynchronize();
}
