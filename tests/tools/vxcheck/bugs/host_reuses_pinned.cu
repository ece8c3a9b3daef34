// The host refills the source of a copy that it has not waited for.
#include "../Memory.h"

int main() {
  int *staging = nullptr, *x = zeros(64);
  cudaMallocHost(&staging, 256);
  staging[0] = 1;
  cudaMemcpyAsync(x, staging, 256, cudaMemcpyDefault, newStream()); // BUG: host-race
  staging[0] = 2;                                                   // BUG: host-race
  cudaDeviceSynchronize();
}
