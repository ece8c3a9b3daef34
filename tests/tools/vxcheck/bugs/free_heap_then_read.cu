// A kernel reads what an earlier one has freed.
#include "../Memory.h"

__global__ void make(int **node) {
  *node = static_cast<int *>(malloc(sizeof(int)));
  **node = 7;
}

__global__ void drop(int **node) { free(*node); }

__global__ void read(int **node, int *out) {
  *out = **node; // BUG: use-after-free
}

int main() {
  int **node = zeros<int *>(1);
  make<<<1, 1>>>(node);
  drop<<<1, 1>>>(node);
  read<<<1, 1>>>(node, zeros(1));
  cudaDeviceSynchronize();
}
