#include "polynomials.h"

static __constant__ int coefficients[kTerms];

__device__ int horner(int x) {
  int value = 0;
  for (const int coefficient : coefficients)
    value = value * x + coefficient;
  return value;
}

cudaError_t setCoefficients(const int (&terms)[kTerms]) {
  return cudaMemcpyToSymbol(coefficients, terms, sizeof terms);
}
