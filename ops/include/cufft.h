/* cuFFT, for C and C++. Link with -lcufft. A function that is not declared does not exist. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>

#define CUFFTAPI
#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 4
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

/* The sign of the exponent. */
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
#define CUFFT_PLAN_NULL (-1)

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED
} cufftResult;

/* R and C are real and complex floats; D and Z are the doubles. */
typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c
} cufftType;

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType type, int *value);

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);

/* The ways to describe a transform. */
#define __VX_FFT_1D int nx, cufftType type, int batch
#define __VX_FFT_2D int nx, int ny, cufftType type
#define __VX_FFT_3D int nx, int ny, int nz, cufftType type
#define __VX_FFT_MANY(Int)                                                                         \
  int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist,    \
      cufftType type, Int batch

/* Each is cufftCreate and then cufftMakePlan. */
cufftResult cufftPlan1d(cufftHandle *plan, __VX_FFT_1D);
cufftResult cufftPlan2d(cufftHandle *plan, __VX_FFT_2D);
cufftResult cufftPlan3d(cufftHandle *plan, __VX_FFT_3D);
cufftResult cufftPlanMany(cufftHandle *plan, __VX_FFT_MANY(int));

cufftResult cufftMakePlan1d(cufftHandle plan, __VX_FFT_1D, size_t *workSize);
cufftResult cufftMakePlan2d(cufftHandle plan, __VX_FFT_2D, size_t *workSize);
cufftResult cufftMakePlan3d(cufftHandle plan, __VX_FFT_3D, size_t *workSize);
cufftResult cufftMakePlanMany(cufftHandle plan, __VX_FFT_MANY(int), size_t *workSize);
cufftResult cufftMakePlanMany64(cufftHandle plan, __VX_FFT_MANY(long long), size_t *workSize);

/* Both groups give the size that cufftMakePlan would. */
cufftResult cufftEstimate1d(__VX_FFT_1D, size_t *workSize);
cufftResult cufftEstimate2d(__VX_FFT_2D, size_t *workSize);
cufftResult cufftEstimate3d(__VX_FFT_3D, size_t *workSize);
cufftResult cufftEstimateMany(__VX_FFT_MANY(int), size_t *workSize);

cufftResult cufftGetSize1d(cufftHandle plan, __VX_FFT_1D, size_t *workSize);
cufftResult cufftGetSize2d(cufftHandle plan, __VX_FFT_2D, size_t *workSize);
cufftResult cufftGetSize3d(cufftHandle plan, __VX_FFT_3D, size_t *workSize);
cufftResult cufftGetSizeMany(cufftHandle plan, __VX_FFT_MANY(int), size_t *workSize);
cufftResult cufftGetSizeMany64(cufftHandle plan, __VX_FFT_MANY(long long), size_t *workSize);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata);

#ifdef __cplusplus
}
#endif

#endif
