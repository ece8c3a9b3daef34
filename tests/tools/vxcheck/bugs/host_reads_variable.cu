// The same with a __managed__ variable, which an atomic has changed.
#include "../Memory.h"

__managed__ int total;

__global__ void count() {
  atomicAdd(&total, 1); // BUG: host-race
}

int main() {
  count<<<2, 64>>>();
  std::printf("%d\n", total); // BUG: host-race
  cudaDeviceSynchronize();
}
