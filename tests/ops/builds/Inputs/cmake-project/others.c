/* Succeeds if each library has the version of its header. */
#include <cublasLt.h>
#include <cufftXt.h>
#include <curand.h>

int main(void) {
  int ofCufft = 0, ofCurand = 0;
  cufftGetVersion(&ofCufft);
  curandGetVersion(&ofCurand);
  return ofCufft != CUFFT_VERSION || ofCurand != CURAND_VERSION ||
         cublasLtGetVersion() != CUBLAS_VERSION;
}
