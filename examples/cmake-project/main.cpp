#include "polynomials.h"

#include <cstdio>

int main() {
  constexpr int kCount = 8;
  int results[kCount] = {};
  int *values = nullptr;
  cudaMalloc(&values, sizeof results);
  setCoefficients({1, 1, 41});
  fillRamp(values, kCount);
  evaluate(values, kCount);
  cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost);
  cudaFree(values);
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }

  std::printf("x^2 + x + 41:");
  for (const int result : results)
    std::printf(" %d", result);
  std::printf("\n");
}
