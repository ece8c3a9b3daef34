// What the programs that record a library's behaviour share.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <vector>

#define SHOW(call) std::printf("%s: %d\n", #call, static_cast<int>(call))

/// Managed memory that holds small integers, which every dtype keeps exactly.
template <class T> T *integers(int count, int seed = 0) {
  T *values = nullptr;
  cudaMallocManaged(&values, count * sizeof(T));
  for (int i = 0; i < count; ++i)
    values[i] = static_cast<T>(static_cast<float>((i * i + 3 * seed * i + seed) % 7 - 3));
  return values;
}

/// Waits for the device. A result that rounds to zero has no sign.
template <class T> void print(const T *values, int count, int decimals = 2) {
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) {
    const double value = static_cast<double>(values[i]);
    std::printf(" %.*f", decimals, std::abs(value) < 0.5 * std::pow(10, -decimals) ? 0 : value);
  }
  std::printf("\n");
}
