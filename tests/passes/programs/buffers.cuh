// Device memory for the test programs. Any CUDA error ends the program.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  std::printf("%s\n", cudaGetErrorName(error));
  std::exit(1);
}

template <class T> T *upload(const std::vector<T> &values) {
  T *device = nullptr;
  check(cudaMalloc(&device, values.size() * sizeof(T)));
  check(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> T *zeros(size_t count) { return upload(std::vector<T>(count)); }

template <class T> std::vector<T> download(const T *device, size_t count) {
  std::vector<T> values(count);
  check(cudaGetLastError());
  check(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

/// Prints the first values and a hash of all.
inline void show(const char *name, const int *device, size_t count) {
  const std::vector<int> values = download(device, count);
  unsigned hash = 0;
  std::printf("%s:", name);
  for (size_t i = 0; i < count; ++i) {
    hash = hash * 31 + values[i];
    if (i < 4)
      std::printf(" %d", values[i]);
  }
  std::printf(" hash %08x\n", hash);
}
