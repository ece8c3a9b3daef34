// A word is read from an odd address.
#include "../Memory.h"

__global__ void parse(const char *bytes, int *out) {
  *out = *reinterpret_cast<const int *>(bytes + threadIdx.x + 1); // BUG: fault
}

int main() {
  parse<<<1, 1>>>(zeros<char>(16), zeros(1));
  cudaDeviceSynchronize();
}
