// Error checking for the examples.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) checkCuda(call, #call, __LINE__)

inline void checkCuda(cudaError_t error, const char *call, int line) {
  if (error == cudaSuccess)
    return;
  std::fprintf(stderr, "line %d: %s: %s\n", line, call, cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}
