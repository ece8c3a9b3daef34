// half-gemm COUNTER SIDE: multiplies two square matrices of halves with cuBLAS and with CUTLASS,
// checks both against cublasSgemm, and prints Markdown rows of what they cost beside it.
#include "Cost.cuh"

#include <cublas_v2.h>
#include <cutlass/gemm/device/gemm.h>

using cutlass::half_t;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;
/// With CUTLASS's own choice of tiles.
using Gemm =
    cutlass::gemm::device::Gemm<half_t, RowMajor, half_t, ColumnMajor, float, ColumnMajor, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80>;

int main(int, char **argv) {
  const std::string counter = argv[1];
  const int n = std::stoi(argv[2]);
  half_t *halves;
  float *floats, *expected, *c;
  require(cudaMallocManaged(&halves, n * n * sizeof(half_t)), "cudaMallocManaged");
  for (float **array : {&floats, &expected, &c})
    require(cudaMallocManaged(array, n * n * sizeof(float)), "cudaMallocManaged");
  // Small integers, so that every sum is exact.
  for (int i = 0; i < n * n; ++i)
    halves[i] = floats[i] = i % 13 - i % 7;
  cublasHandle_t handle;
  require(cublasCreate(&handle), "cublasCreate");

  const float one = 1, zero = 0;
  const auto withCublas = [&](const void *factor, cudaDataType type, float *product) {
    require(cublasSgemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, factor, type, n, factor,
                          type, n, &zero, product, CUDA_R_32F, n),
            "cublasSgemmEx");
  };
  const double ofFloats = costOf(counter, [&] { withCublas(floats, CUDA_R_32F, expected); });
  const auto row = [&](const char *name, auto work) {
    std::fill_n(c, n * n, NAN);
    const double cost = costOf(counter, work);
    require(!std::equal(c, c + n * n, expected), name);
    const int decimals = counter == "seconds" ? 3 : 0;
    std::printf("| %s, %s at %d | %.*f | %.*f | %.2f |\n", name, counter.c_str(), n, decimals, cost,
                decimals, ofFloats, cost / ofFloats);
  };
  row("cuBLAS", [&] { withCublas(halves, CUDA_R_16F, c); });
  row("CUTLASS", [&] {
    const Gemm::Arguments arguments({n, n, n}, {halves, n}, {halves, n}, {c, n}, {c, n}, {1, 0});
    require(static_cast<int>(Gemm()(arguments)), "CUTLASS");
  });
}
