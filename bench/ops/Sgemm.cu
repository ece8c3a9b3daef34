// sgemm COUNTER SIDE: multiplies two square matrices with cuBLAS and with the naive kernel, checks
// that they agree, and prints a Markdown row of what each cost. COUNTER is instructions, cycles or
// seconds.
#include "../PlainSgemm.cuh"
#include "Cost.cuh"

#include <cublas_v2.h>

int main(int, char **argv) {
  const std::string counter = argv[1];
  const int n = std::stoi(argv[2]);
  float *a, *b, *naive, *c;
  for (float **array : {&a, &b, &naive, &c})
    require(cudaMallocManaged(array, n * n * sizeof(float)), "cudaMallocManaged");
  // Small integers, so that every sum is exact.
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 13 - 6;
    b[i] = i % 7 - 3;
  }
  cublasHandle_t handle;
  require(cublasCreate(&handle), "cublasCreate");

  const double ofNaive = costOf(counter, [&] {
    naiveSgemm<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, naive, n);
  });
  const double ofCublas = costOf(counter, [&] {
    const float one = 1, zero = 0;
    // Row-major matrices are their own transposes, so the factors change places.
    require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n),
            "cublasSgemm");
  });
  require(!std::equal(c, c + n * n, naive), "the comparison");

  const int decimals = counter == "seconds" ? 2 : 0;
  std::printf("%d | %.*f | %.*f | %.2f |\n", n, decimals, ofCublas, decimals, ofNaive,
              ofCublas / ofNaive);
}
