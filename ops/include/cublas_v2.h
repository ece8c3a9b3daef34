/* cuBLAS, for C and C++. Link with -lcublas. A routine that is not declared does not exist. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names to different functions; include only one"
#endif

#include "cublas_api.h"

/* The names without _v2 are the same functions. */
#ifdef __cplusplus
extern "C" {
#endif

#define __VX_BLAS(name, suffix, parameters, call)
#define __VX_BLAS_V2(name, suffix, parameters, call)                                               \
  cublasStatus_t name##suffix parameters __asm__(#name "_v2" #suffix);
#include "vxcc/cublas_routines.inc"

#ifdef __cplusplus
}
#endif

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

#endif
