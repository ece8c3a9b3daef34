/* Valid as C and as C++. */
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <stdio.h>

int main(void) {
  const float values[] = {1, 2, 3};
  float *x, result = 0;
  cublasHandle_t handle;
  if (cublasCreate(&handle) || cudaMalloc((void **)&x, sizeof values) ||
      cublasSetVector(3, sizeof *x, values, 1, x, 1) ||
      cublasSdot(handle, 3, x, 1, x, 1, &result) || cublasDestroy(handle))
    return 1;
  printf("dot is %g\n", result);
  return 0;
}
