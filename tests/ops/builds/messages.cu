// A refused cuBLAS call names its argument as NVIDIA's manual does.
// RUN: vxcc %s -lcublas -o %t && %t 2>&1 | FileCheck %s

#include <cublas_v2.h>

int main() {
  const float one = 1;
  float host[4] = {}, *in = nullptr, *out = nullptr;
  cublasHandle_t handle = nullptr;
  if (cudaMalloc(&in, 256) || cudaMalloc(&out, 256))
    return 1;
  int mistakes = 0;

  // CHECK: cublasSscal: 'handle' is null
  mistakes += cublasSscal(handle, 4, &one, out, 1) != CUBLAS_STATUS_NOT_INITIALIZED;
  // CHECK-NEXT: cublasSetStream: 'handle' is null
  mistakes += cublasSetStream(handle, nullptr) != CUBLAS_STATUS_NOT_INITIALIZED;

  // CHECK-NEXT: cublasSetVector: 'y' is a null pointer
  mistakes += cublasSetVector(4, sizeof one, host, 1, nullptr, 1) != CUBLAS_STATUS_MAPPING_ERROR;
  // CHECK-NEXT: cublasGetMatrix: 'A' is a null pointer
  mistakes += cublasGetMatrix(2, 2, sizeof one, nullptr, 2, host, 2) != CUBLAS_STATUS_MAPPING_ERROR;
  mistakes += cublasSetVector(0, sizeof one, nullptr, 1, nullptr, 1) != CUBLAS_STATUS_SUCCESS;

  cublasCreate(&handle);
  // CHECK-NEXT: cublasSgemmStridedBatched: 'strideC' is 2, so the batch's results overlap
  mistakes +=
      cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, in, 2, 4, in, 2, 4,
                                &one, out, 2, 2, 3) != CUBLAS_STATUS_INVALID_VALUE;
  // CHECK-NEXT: cublasSgemvStridedBatched: 'stridey' is 0, so the batch's results overlap
  mistakes += cublasSgemvStridedBatched(handle, CUBLAS_OP_N, 2, 2, &one, in, 2, 4, in, 1, 2, &one,
                                        out, 1, 0, 3) != CUBLAS_STATUS_INVALID_VALUE;
  return mistakes;
}
