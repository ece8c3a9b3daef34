/* cuBLAS's first interface, which has no handle and takes scalars by value. Its common routines are
 * here, as thin covers for those of cublas_v2.h. Link with -lcublas. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions; include only one"
#endif

#include "cublas_api.h"

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef cublasStatus_t cublasStatus;

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasAlloc(int n, int elemSize, void **pointer);
cublasStatus cublasFree(void *pointer);
cublasStatus cublasSetKernelStream(cudaStream_t stream);
/* The status of the thread's latest routine that failed, which is then forgotten. */
cublasStatus cublasGetError(void);

cublasHandle_t __vxLegacyHandle(void);
void __vxLegacyNote(cublasStatus status);
/* The position of a letter, in either case, among the capitals; -1 if it is none of them. */
int __vxLegacyOption(char letter, const char *capitals);

#define __VX_OP(letter) ((cublasOperation_t)__vxLegacyOption(letter, "NTC"))
#define __VX_UPLO(letter) ((cublasFillMode_t)__vxLegacyOption(letter, "LU"))
#define __VX_SIDE(letter) ((cublasSideMode_t)__vxLegacyOption(letter, "LR"))
#define __VX_DIAG(letter) ((cublasDiagType_t)__vxLegacyOption(letter, "NU"))

#define __VX_PROCEDURE(name, parameters, ...)                                                      \
  static inline void name parameters { __vxLegacyNote(name##_v2(__vxLegacyHandle(), __VA_ARGS__)); }

#define __VX_FUNCTION(Result, name, parameters, ...)                                               \
  static inline Result name parameters {                                                           \
    Result result = 0;                                                                             \
    __vxLegacyNote(name##_v2(__vxLegacyHandle(), __VA_ARGS__, &result));                           \
    return result;                                                                                 \
  }

#define __VX_REAL_ROUTINES(P, p, T)                                                                \
  __VX_FUNCTION(int, cublasI##p##amax, (int n, const T *x, int incx), n, x, incx)                  \
  __VX_FUNCTION(int, cublasI##p##amin, (int n, const T *x, int incx), n, x, incx)                  \
  __VX_FUNCTION(T, cublas##P##asum, (int n, const T *x, int incx), n, x, incx)                     \
  __VX_FUNCTION(T, cublas##P##nrm2, (int n, const T *x, int incx), n, x, incx)                     \
  __VX_FUNCTION(T, cublas##P##dot, (int n, const T *x, int incx, const T *y, int incy), n, x,      \
                incx, y, incy)                                                                     \
  __VX_PROCEDURE(                                                                                  \
      cublas##P##ger,                                                                              \
      (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *A, int lda), m, n,    \
      &alpha, x, incx, y, incy, A, lda)

#define __VX_ROUTINES(P, T)                                                                        \
  __VX_PROCEDURE(cublas##P##axpy, (int n, T alpha, const T *x, int incx, T *y, int incy), n,       \
                 &alpha, x, incx, y, incy)                                                         \
  __VX_PROCEDURE(cublas##P##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y,    \
                 incy)                                                                             \
  __VX_PROCEDURE(cublas##P##swap, (int n, T *x, int incx, T *y, int incy), n, x, incx, y, incy)    \
  __VX_PROCEDURE(cublas##P##scal, (int n, T alpha, T *x, int incx), n, &alpha, x, incx)            \
  __VX_PROCEDURE(cublas##P##gemv,                                                                  \
                 (char trans, int m, int n, T alpha, const T *A, int lda, const T *x, int incx,    \
                  T beta, T *y, int incy),                                                         \
                 __VX_OP(trans), m, n, &alpha, A, lda, x, incx, &beta, y, incy)                    \
  __VX_PROCEDURE(cublas##P##gemm,                                                                  \
                 (char transa, char transb, int m, int n, int k, T alpha, const T *A, int lda,     \
                  const T *B, int ldb, T beta, T *C, int ldc),                                     \
                 __VX_OP(transa), __VX_OP(transb), m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc) \
  __VX_PROCEDURE(cublas##P##symm,                                                                  \
                 (char side, char uplo, int m, int n, T alpha, const T *A, int lda, const T *B,    \
                  int ldb, T beta, T *C, int ldc),                                                 \
                 __VX_SIDE(side), __VX_UPLO(uplo), m, n, &alpha, A, lda, B, ldb, &beta, C, ldc)    \
  __VX_PROCEDURE(                                                                                  \
      cublas##P##syrk,                                                                             \
      (char uplo, char trans, int n, int k, T alpha, const T *A, int lda, T beta, T *C, int ldc),  \
      __VX_UPLO(uplo), __VX_OP(trans), n, k, &alpha, A, lda, &beta, C, ldc)                        \
  __VX_PROCEDURE(cublas##P##trsm,                                                                  \
                 (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T *A,  \
                  int lda, T *B, int ldb),                                                         \
                 __VX_SIDE(side), __VX_UPLO(uplo), __VX_OP(trans), __VX_DIAG(diag), m, n, &alpha,  \
                 A, lda, B, ldb)

__VX_REAL_ROUTINES(S, s, float)
__VX_REAL_ROUTINES(D, d, double)
__VX_ROUTINES(S, float)
__VX_ROUTINES(D, double)
__VX_ROUTINES(C, cuComplex)
__VX_ROUTINES(Z, cuDoubleComplex)

#undef __VX_ROUTINES
#undef __VX_REAL_ROUTINES
#undef __VX_FUNCTION
#undef __VX_PROCEDURE
#undef __VX_DIAG
#undef __VX_SIDE
#undef __VX_UPLO
#undef __VX_OP

#ifdef __cplusplus
}
#endif

#endif
