// A member that nothing has set is computed with.
#include "../Memory.h"

struct Range {
  int low, high;
};

__global__ void width(int *out) {
  Range range;
  range.high = threadIdx.x;
  out[threadIdx.x] = range.high - range.low; // BUG: uninitialised-read
}

int main() {
  width<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
