// What the runtime's test programs share. Their expected output is that of a real GPU.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) checkSuccess(call, __LINE__)
/// Prints a call with its result.
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

inline void checkSuccess(cudaError_t error, int line) {
  if (error != cudaSuccess) {
    printf("line %d: %s\n", line, cudaGetErrorName(error));
    exit(1);
  }
}

template <class T> T *zeros(size_t count) {
  T *memory = nullptr;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  CHECK(cudaMemset(memory, 0, count * sizeof(T)));
  return memory;
}

template <class T> T fetch(const T *memory) {
  T value;
  CHECK(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}
