#pragma once

#include <cuda_runtime.h>

constexpr int kTerms = 3;

/// Fills device memory with 0, 1, 2 ...
void fillRamp(int *values, int count);

/// Chooses the polynomial, from its highest term down.
cudaError_t setCoefficients(const int (&terms)[kTerms]);

/// Replaces each value in device memory with the polynomial's value there.
void evaluate(int *values, int count);

__device__ int horner(int x);
