// The terminator of a string is one byte past an odd-sized allocation.
#include "../Memory.h"

__global__ void terminate(char *text, int length) {
  text[length] = 0; // BUG: out-of-bounds
}

int main() {
  terminate<<<1, 1>>>(zeros<char>(13), 13);
  cudaDeviceSynchronize();
}
