// flags: -lcublas
// Groups of products with shapes of their own, and a rotation of halves. The expected output is an
// H200's, without the line in which its cuBLAS names a bad parameter. Every sum is exact.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>

constexpr int kMatrices = 3;
constexpr int kRoom = 16;

template <class T> T **makeList(int seed) {
  T **list;
  cudaMallocManaged(&list, kMatrices * sizeof *list);
  for (int index = 0; index < kMatrices; ++index) {
    cudaMallocManaged(&list[index], kRoom * sizeof(T));
    for (int place = 0; place < kRoom; ++place)
      list[index][place] = static_cast<float>((seed + index * 5 + place * place) % 7 - 3);
  }
  return list;
}

template <class T> void show(const char *what, cublasStatus_t status, T **list) {
  cudaDeviceSynchronize();
  std::printf("%s: %s\n", what, cublasGetStatusName(status));
  for (int index = 0; index < kMatrices; ++index)
    for (int place = 0; place < 9; ++place)
      std::printf("%g%c", static_cast<float>(list[index][place]), place == 8 ? '\n' : ' ');
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const cublasOperation_t transa[] = {CUBLAS_OP_N, CUBLAS_OP_T};
  const cublasOperation_t transb[] = {CUBLAS_OP_T, CUBLAS_OP_N};
  const int m[] = {2, 3}, n[] = {3, 2}, k[] = {4, 1}, leading[] = {3, 3}, sizes[] = {2, 1};
  const float alpha[] = {1, 2}, beta[] = {0, -1};

  float **a = makeList<float>(1), **b = makeList<float>(2), **c = makeList<float>(3);
  show("floats",
       cublasSgemmGroupedBatched(handle, transa, transb, m, n, k, alpha, a, leading, b, leading,
                                 beta, c, leading, 2, sizes),
       c);
  const int tooShort[] = {3, 2};
  show("a bad last group",
       cublasSgemmGroupedBatched(handle, transa, transb, m, n, k, beta, a, leading, b, leading,
                                 alpha, c, tooShort, 2, sizes),
       c);

  half **x = makeList<half>(4), **y = makeList<half>(5), **z = makeList<half>(6);
  show("halves",
       cublasGemmGroupedBatchedEx(
           handle, transa, transb, m, n, k, alpha, reinterpret_cast<void **>(x), CUDA_R_16F,
           leading, reinterpret_cast<void **>(y), CUDA_R_16F, leading, beta,
           reinterpret_cast<void **>(z), CUDA_R_16F, leading, 2, sizes, CUBLAS_COMPUTE_32F),
       z);

  const half cosine = 0.5F, sine = 2.0F;
  show("a rotation",
       cublasRotEx(handle, 4, x[0], CUDA_R_16F, 2, x[1], CUDA_R_16F, 1, &cosine, &sine, CUDA_R_16F,
                   CUDA_R_32F),
       x);
}
