// A copy is longer than its buffer, and a second free fails too.
#include "../Memory.h"

int main() {
  int *x = zeros(16), result[64];
  cudaMemcpy(result, x, sizeof result, cudaMemcpyDeviceToHost); // BUG: ignored-error
  cudaFree(x);
  cudaFree(x); // BUG: ignored-error
}
