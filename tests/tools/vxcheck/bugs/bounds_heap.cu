// A kernel overruns what it has from malloc.
#include "../Memory.h"

__global__ void build(int **out, int count) {
  int *list = static_cast<int *>(malloc(count * sizeof(int)));
  for (int i = 0; i <= count; ++i)
    list[i] = i; // BUG: out-of-bounds
  *out = list;
}

int main() {
  build<<<1, 1>>>(zeros<int *>(1), 5);
  cudaDeviceSynchronize();
}
