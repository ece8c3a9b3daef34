// Kernels and variables in static constructors and destructors, and across a reset.
#include "check.h"

__device__ int counter = 10;
__managed__ int shared = 5;
__global__ void bump() { counter += shared++; }

static int readCounter() {
  int value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

static struct Early {
  Early() {
    bump<<<1, 1>>>();
    printf("constructor: %d\n", readCounter());
  }
} early;

struct Late {
  ~Late() {
    bump<<<1, 1>>>();
    printf("destructor: %d\n", readCounter());
    SHOW(cudaFree(cell));
  }
  int *cell = zeros<int>(1);
};

int main() {
  printf("managed: %d\n", shared);
  int *stale = zeros<int>(1);
  CHECK(cudaDeviceReset());
  SHOW(cudaFree(stale));
  printf("after the reset: %d\n", readCounter());
  static Late late;
}
