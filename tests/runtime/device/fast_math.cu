// flags: -use_fast_math
// The flag swaps some float functions for their intrinsics, which shows where the two differ.
#include "Support.h"

__global__ void evaluate(float x) {
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  printf("%.4f %.4f %.4f %.4f %.4f\n", sine, cosine, tanf(x), expf(x), exp10f(x));
  printf("%.4f %.4f %.4f %.4f\n", logf(x), log2f(x), log10f(x), powf(x, x));
  printf("negative base: float %d, double %g\n", int(isnan(powf(-x, 2 * x))),
         pow(-1.0 * x, 2.0 * x));
}

int main() {
  evaluate<<<1, 1>>>(1.5F);
  check(cudaDeviceSynchronize());
}
