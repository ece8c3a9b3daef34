#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <stdio.h>

__host__ __device__ static float length(float2 v) { return cuCabsf(v); }

int main(void) {
  printf("%zu %.1f %.3f\n", __alignof__(float4), length(make_float2(3, 4)), CUDART_PI);
#ifdef __cplusplus
  printf("%.5f %f %g\n", float(__half(1) / __half(3)), float(nv_bfloat16(CUDART_PI)),
         float(__nv_fp8_e4m3(1000)));
#endif
  return 0;
}
