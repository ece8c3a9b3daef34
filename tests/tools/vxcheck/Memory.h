// Device memory for the test programs.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T = int> T *uninitialised(size_t count) {
  T *memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

template <class T = int> T *zeros(size_t count) {
  T *memory = uninitialised<T>(count);
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

/// 0, 1, 2 and so on.
template <class T = int> T *counting(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = static_cast<T>(i);
  T *memory = uninitialised<T>(count);
  cudaMemcpy(memory, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

inline cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

/// Ends the program unless the kernels have left this value there.
template <class T> void expect(const T *place, double wanted) {
  T found{};
  if (cudaMemcpy(&found, place, sizeof found, cudaMemcpyDefault) == cudaSuccess && found == wanted)
    return;
  std::printf("found %g, not %g\n", static_cast<double>(found), wanted);
  std::exit(3);
}
