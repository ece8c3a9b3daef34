// There is no such device, and later there is not so much memory.
#include "../Memory.h"

int main() {
  cudaSetDevice(5); // BUG: ignored-error
  float *x = nullptr;
  cudaMalloc(&x, size_t{1} << 50); // BUG: ignored-error
  std::puts("done");
}
