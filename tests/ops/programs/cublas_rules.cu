// flags: -lcublas
// What cuBLAS does at the edges: statuses, quick returns, special values, increments and modes.
// The expected output is an H200's, without the lines in which its cuBLAS names a bad parameter.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <initializer_list>

#define SHOW(call) std::printf("%s: %s\n", #call, cublasGetStatusName(call) + 14)

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
constexpr cublasFillMode_t kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr cublasSideMode_t kLeft = CUBLAS_SIDE_LEFT;
constexpr int kRoom = 1024;
const float zero = 0, one = 1, two = 2;

cublasHandle_t h;
float *x, *y, *z;

void set(float *array, std::initializer_list<float> values) {
  cudaMemset(array, 0, kRoom * sizeof(float));
  cudaMemcpy(array, values.begin(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
}

void print(const float *array, int count) {
  float values[16];
  cudaMemcpy(values, array, count * sizeof(float), cudaMemcpyDefault);
  for (int i = 0; i < count; ++i)
    std::printf(" %g", std::isnan(values[i]) ? NAN : values[i]);
  std::printf("\n");
}

void settings() {
  for (int status : {0, 1, 2, 3, 7, 8, 11, 13, 14, 15, 16})
    std::printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)),
                cublasGetStatusString(cublasStatus_t(status)));
  int number = -1;
  cudaStream_t stream;
  cublasMath_t math;
  cublasAtomicsMode_t atomics;
  cublasPointerMode_t mode;
  cublasGetStream(h, &stream);
  cublasGetMathMode(h, &math);
  cublasGetAtomicsMode(h, &atomics);
  cublasGetPointerMode(h, &mode);
  cublasGetSmCountTarget(h, &number);
  std::printf("defaults: %d %d %d %d %d\n", stream != nullptr, math, atomics, mode, number);
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasSetStream(nullptr, nullptr));
  SHOW(cublasGetStream(h, nullptr));
  SHOW(cublasGetVersion(nullptr, &number));
  SHOW(cublasGetProperty(libraryPropertyType(3), &number));
  SHOW(cublasSetPointerMode(h, cublasPointerMode_t(2)));
  SHOW(cublasSetAtomicsMode(h, cublasAtomicsMode_t(2)));
  SHOW(cublasSetSmCountTarget(h, -1));
  SHOW(cublasSetWorkspace(h, nullptr, 0));
  SHOW(cublasSetStream(h, nullptr));
  for (int value : {1, 2, 3, 16, 19, 0}) {
    const cublasStatus_t status = cublasSetMathMode(h, cublasMath_t(value));
    cublasGetMathMode(h, &math);
    std::printf("math mode %d: status %d, now %d\n", value, status, math);
  }
}

void transfers() {
  float host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  set(x, {});
  SHOW(cublasSetVector(3, 4, host, 2, x, 3));
  print(x, 8);
  SHOW(cublasSetVector(0, 4, host, 1, x, 1));
  SHOW(cublasSetVector(-1, 4, host, 1, x, 1));
  SHOW(cublasSetVector(2, 0, host, 1, x, 1));
  SHOW(cublasSetVector(2, 4, host, 0, x, 1));
  SHOW(cublasSetVector(2, 4, host + 4, -1, x, 1));
  SHOW(cublasSetVector(2, 4, host, 1, nullptr, 1));
  SHOW(cublasSetMatrix(2, 2, 4, host, 3, x, 4));
  print(x, 8);
  SHOW(cublasSetMatrix(3, 2, 4, host, 2, x, 4));
  SHOW(cublasSetMatrix(3, 1, 4, host, 1, x, 1));
  SHOW(cublasSetMatrix(0, 2, 4, host, 0, x, 0));
  SHOW(cublasSetMatrix(-1, 2, 4, host, 2, x, 2));
  SHOW(cublasGetMatrixAsync(2, 2, 4, x, 4, host, 2, nullptr));
  cudaDeviceSynchronize();
  print(host, 8);
  cudaGetLastError();
}

void vectors() {
  float result = -1;
  int position = -1;
  SHOW(cublasSaxpy(nullptr, 2, &one, x, 1, y, 1));
  SHOW(cublasSaxpy(h, -1, &one, x, 1, y, 1));
  SHOW(cublasSaxpy(h, 0, nullptr, nullptr, 1, nullptr, 1));

  set(x, {1, 2, 3, 4}), set(y, {10, 20, 30, 40});
  SHOW(cublasSaxpy(h, 3, &two, x, -1, y, 1));
  print(y, 4);
  SHOW(cublasSaxpy(h, 3, &two, x, 0, y, 1));
  print(y, 4);
  SHOW(cublasSaxpy(h, 4, &one, y, 1, y, 1));
  print(y, 4);
  SHOW(cublasScopy(h, 2, x, 1, y, -2));
  print(y, 4);
  SHOW(cublasScopy(h, 4, x + 2, 0, y, 1));
  print(y, 4);
  SHOW(cublasSscal(h, 2, &two, x, -1));
  print(x, 4);
  SHOW(cublasSscal(h, 1, &two, x, 0));
  print(x, 4);
  SHOW(cublasSdot(h, 3, x, -1, x, 1, &result));
  print(&result, 1);
  SHOW(cublasSdot(h, 3, x, 1, x + 1, 0, &result));
  print(&result, 1);
  SHOW(cublasSdot(h, -1, x, 1, x, 1, &result));
  print(&result, 1);

  for (int increment : {0, -1}) {
    SHOW(cublasSnrm2(h, 3, x, increment, &(result = -1)));
    print(&result, 1);
    SHOW(cublasSasum(h, 3, x, increment, &(result = -1)));
    print(&result, 1);
    SHOW(cublasIsamax(h, 3, x, increment, &(position = -1)));
    std::printf(" %d\n", position);
  }

  set(x, {NAN, INFINITY, -3}), set(y, {1, 2, 3});
  SHOW(cublasSaxpy(h, 3, &zero, x, 1, y, 1));
  print(y, 3);
  SHOW(cublasSscal(h, 3, &zero, x, 1));
  print(x, 3);
  for (auto values : {std::initializer_list<float>{1, -5, 5, -1},
                      {1, NAN, 7, 0},
                      {NAN, 1, 7, 0},
                      {NAN, NAN, NAN, NAN},
                      {1, INFINITY, NAN, 2},
                      {3e30F, 4e30F, 0, 0},
                      {3e-30F, 4e-30F, 0, 0}}) {
    int smallest = -1;
    set(x, values);
    cublasIsamax(h, 4, x, 1, &position);
    cublasIsamin(h, 4, x, 1, &smallest);
    cublasSnrm2(h, 4, x, 1, &result);
    std::printf("largest at %d, smallest at %d, norm", position, smallest);
    print(&result, 1);
  }
}

void matrices() {
  set(x, {1, 2, 3, 4}), set(y, {5, 6, 7, 8}), set(z, {NAN, NAN, NAN, NAN});
  SHOW(cublasSgemm(h, N, C, 2, 2, 2, &one, x, 2, y, 2, &zero, z, 2));
  print(z, 4);
  SHOW(cublasSgemm(h, N, N, 2, 2, 0, &one, x, 2, y, 1, &two, z, 2));
  print(z, 4);
  SHOW(cublasSgemm(h, CUBLAS_OP_CONJG, N, 2, 2, 2, &one, x, 2, y, 2, &zero, z, 2));
  SHOW(cublasSgemm(h, N, N, -1, 2, 2, &one, x, 2, y, 2, &zero, z, 2));
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, &one, x, 1, y, 2, &zero, z, 2));
  SHOW(cublasSgemm(h, N, T, 2, 3, 2, &one, x, 2, y, 2, &zero, z, 2));
  SHOW(cublasSgemm(h, N, N, 2, 1, 2, &one, x, 2, y, 2, &zero, z, 1));
  SHOW(cublasSgemm(h, N, N, 0, 2, 2, &one, x, 0, y, 2, &zero, z, 0));
  SHOW(cublasSgemm(h, N, N, 2, 2, 0, &one, x, 2, y, 0, &one, z, 2));
  SHOW(cublasSgemm(h, N, N, 0, 2, 2, nullptr, nullptr, 1, nullptr, 2, nullptr, nullptr, 1));
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, nullptr, x, 2, y, 2, &zero, z, 2));
  print(z, 4);
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, x, 2, 0, y, 2, 0, &zero, z, 2, 4, -1));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, x, 2, 0, y, 2, 0, &zero, z, 2, 4, 0));

  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 1, 2, &one, x, 2, 0, y + 2, 2, -2, &zero, z, 2, 2, 2));
  print(z, 4);

  set(z, {1, 1, 1, 1});
  SHOW(cublasSgemv(h, N, 2, 0, &one, x, 2, y, 1, &two, z, 1));
  print(z, 4);
  SHOW(cublasSgemv(h, T, 2, 2, &one, x, 2, y, -1, &two, z, -2));
  print(z, 4);
  SHOW(cublasSgemv(h, N, 2, 2, &one, x, 2, y, 0, &two, z, 1));
  print(z, 4);
  SHOW(cublasSgemv(h, N, 2, 0, &one, x, 1, y, 1, &two, z, 1));
  SHOW(cublasSgemv(h, N, 2, 1, &one, x, 1, y, 1, &two, z, 1));
  SHOW(cublasSgemv(h, N, 2, 2, &one, x, 1, y, 1, &two, z, 1));
  SHOW(cublasSgemv(h, N, 0, 2, &one, x, 0, y, 1, &two, z, 1));
  SHOW(cublasSger(h, 2, 2, &one, x, 0, y, 1, z, 2));
  SHOW(cublasSger(h, 2, 2, &one, x, 1, y, 1, z, 1));
  SHOW(cublasSdgmm(h, kLeft, 2, 2, x, 2, y, -1, z, 2));
  print(z, 4);
  SHOW(cublasSdgmm(h, kLeft, 2, 2, x, 2, y, 0, z, 2));
  print(z, 4);
  SHOW(cublasSsyrk(h, CUBLAS_FILL_MODE_FULL, N, 2, 2, &one, x, 2, &zero, z, 2));
  SHOW(cublasSsyrk(h, kUpper, C, 2, 2, &one, x, 2, &zero, z, 2));
  print(z, 4);

  SHOW(cublasSgeam(h, T, N, 2, 2, &one, x, 2, &zero, nullptr, 2, z, 2));
  print(z, 4);
  SHOW(cublasSgeam(h, T, N, 2, 2, &one, x, 2, &zero, nullptr, 1, z, 2));
  SHOW(cublasSgeam(h, T, N, 2, 2, &one, x, 2, &zero, nullptr, 0, z, 2));
  SHOW(cublasSgeam(h, T, N, 2, 2, &one, x, 2, &zero, y, 1, z, 2));
  SHOW(cublasSgeam(h, T, T, 2, 2, &one, x, 2, &zero, z, 2, z, 2));
  SHOW(cublasSgeam(h, T, N, 2, 2, &one, z, 2, &one, y, 2, z, 2));
  SHOW(cublasSgeam(h, N, N, 2, 2, &one, z, 3, &one, y, 2, z, 2));
  set(z, {1, 2, 3, 4});
  SHOW(cublasSgeam(h, N, T, 2, 2, &two, z, 2, &one, y, 2, z, 2));
  print(z, 4);

  set(x, {NAN, NAN, NAN, NAN});
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, &zero, x, 2, x, 2, &two, z, 2));
  print(z, 4);
  SHOW(cublasSgemv(h, N, 2, 2, &zero, x, 2, x, 1, &two, z, 1));
  print(z, 4);
  SHOW(cublasSger(h, 2, 2, &zero, x, 1, x, 1, z, 2));
  print(z, 4);
  SHOW(cublasSgeam(h, N, N, 2, 2, &zero, x, 2, &one, y, 2, z, 2));
  print(z, 4);
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, &zero, nullptr, 2, nullptr, 2, &two, z, 2));
  print(z, 4);
}

void scalarsOnDevice() {
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  float *scalars = z + 512;
  set(x, {NAN, NAN, NAN, NAN}), set(y, {1, 2, 3, 4}), set(z, {5, 6, 7, 8});
  cudaMemcpy(scalars + 1, &two, sizeof two, cudaMemcpyHostToDevice);
  SHOW(cublasSaxpy(h, 4, scalars, x, 1, y, 1));
  print(y, 4);
  SHOW(cublasSgemm(h, N, N, 2, 2, 2, scalars + 1, y, 2, y, 2, scalars, x, 2));
  print(x, 4);

  SHOW(cublasSdot(h, 0, y, 1, y, 1, z));
  SHOW(cublasSdot(h, 4, y, 1, y, 1, z + 1));
  print(z, 4);
  SHOW(cublasSdot(h, 4, y, 1, y, 1, y));
  print(y, 4);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

void gemmExTypes() {
  const cudaDataType types[] = {CUDA_R_8I,  CUDA_R_32I, CUDA_R_16F, CUDA_R_16BF,
                                CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  alignas(16) const double ones[2] = {0x1.0000F3F803C00p0, 0}; // Not zero in any of the types.
  const auto product = [&](cudaDataType in, cudaDataType out, int compute, int algo) {
    constexpr int side = 4;
    return cublasGemmEx(h, T, N, side, side, side, ones, x, in, side, y, in, side, ones, z, out,
                        side, cublasComputeType_t(compute), cublasGemmAlgo_t(algo));
  };
  for (int compute : {64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77}) {
    std::printf("compute type %d takes", compute);
    for (cudaDataType in : types)
      for (cudaDataType out : types)
        if (product(in, out, compute, -1) == CUBLAS_STATUS_SUCCESS)
          std::printf(" %d>%d", in, out);
    std::printf("\n");
  }
  SHOW(product(CUDA_R_32F, CUDA_R_64F, 68, -1));
  SHOW(product(CUDA_R_32F, CUDA_R_32F, 66, -1));
  SHOW(product(CUDA_R_32F, CUDA_R_32F, 0, -1));

  for (int algo : {-2, 0, 23, 24, 99, 115, 116})
    std::printf("algorithm %d: status %d\n", algo, product(CUDA_R_32F, CUDA_R_32F, 68, algo));
  const cudaDataType f = CUDA_R_32F;
  SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, x, f, 2, y, f, 2, &one, z, f, 2, f, CUBLAS_GEMM_DFALT));
  float result;
  SHOW(cublasDotEx(h, 2, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, &result, CUDA_R_16F, f));
  SHOW(cublasDotEx(h, 2, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, &result, f, f));
  SHOW(cublasNrm2Ex(h, 2, x, CUDA_R_16F, 1, &result, f, f));
  SHOW(cublasAxpyEx(h, 2, &one, f, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, f));
  SHOW(cublasScalEx(h, 2, &one, f, x, CUDA_R_16F, 1, CUDA_R_16F));
}

void graph() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  set(x, {1, 2, 3, 4}), set(y, {}), set(z, {2});
  cublasSetStream(h, stream);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cublasSaxpy(h, 4, z, x, 1, y, 1));
  SHOW(cublasSscal(h, 4, z, y, 1));
  SHOW(cublasSdot(h, 4, x, 1, y, 1, z + 1));
  SHOW(cublasSnrm2(h, 1, y, 1, z + 2));
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int launch = 0; launch < 2; ++launch) {
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    print(z, 3);
  }
}

int main() {
  SHOW(cublasCreate(&h));
  for (float **array : {&x, &y, &z})
    cudaMalloc(array, kRoom * sizeof(float));
  for (auto part : {settings, transfers, vectors, scalarsOnDevice, gemmExTypes, graph, matrices}) {
    cublasSetStream(h, nullptr);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
    part();
    std::printf("%s\n\n", cudaGetErrorName(cudaDeviceSynchronize()));
    std::fflush(stdout);
  }
  SHOW(cublasDestroy(h));
}
