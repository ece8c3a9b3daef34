/* cuFFT's plans for types that are named at run time. Callbacks and plans that span several devices
   are absent. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

#define __VX_FFT_TYPED                                                                             \
  cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,                 \
      long long idist, cudaDataType inputtype, long long *onembed, long long ostride,              \
      long long odist, cudaDataType outputtype, long long batch, size_t *workSize,                 \
      cudaDataType executiontype

cufftResult cufftXtMakePlanMany(__VX_FFT_TYPED);
cufftResult cufftXtGetSizeMany(__VX_FFT_TYPED);
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

#ifdef __cplusplus
}
#endif

#endif
