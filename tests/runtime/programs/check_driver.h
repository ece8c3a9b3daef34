// check.h's macros for the driver API too.
#pragma once

#include "check.h"

#include <cuda.h>

inline const char *cudaGetErrorName(CUresult error) {
  const char *name = "?";
  cuGetErrorName(error, &name);
  return name;
}

inline void checkSuccess(CUresult error, int line) {
  if (error != CUDA_SUCCESS) {
    printf("line %d: %s\n", line, cudaGetErrorName(error));
    exit(1);
  }
}
