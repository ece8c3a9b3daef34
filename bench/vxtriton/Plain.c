// The benchmark's kernels as one would write them in C for a scalar processor.

#include <math.h>
#include <stdint.h>

int add(float *x, float *y, float *out, int32_t n) {
  for (int i = 0; i < n; ++i)
    out[i] = x[i] + y[i];
  return 0;
}

int softmax(float *x, float *out, int32_t rows, int32_t columns) {
  for (int row = 0; row < rows; ++row, x += columns, out += columns) {
    float largest = -INFINITY, total = 0;
    for (int i = 0; i < columns; ++i)
      largest = fmaxf(largest, x[i]);
    for (int i = 0; i < columns; ++i)
      total += out[i] = expf(x[i] - largest);
    for (int i = 0; i < columns; ++i)
      out[i] /= total;
  }
  return 0;
}

int matmul(float *a, float *b, float *c, int32_t M, int32_t N, int32_t K) {
  for (int64_t i = 0; i < M; ++i)
    for (int64_t j = 0; j < N; ++j) {
      float total = 0;
      for (int64_t k = 0; k < K; ++k)
        total += a[i * K + k] * b[k * N + j];
      c[i * N + j] = total;
    }
  return 0;
}
