// A copy between buffers passes nothing on.
#include "../Memory.h"

__global__ void positive(const int *in, int *out) {
  if (in[threadIdx.x] > 0) // BUG: uninitialised-read
    out[threadIdx.x] = 1;
}

int main() {
  int *copied = zeros(32);
  cudaMemcpy(copied, uninitialised(32), 32 * sizeof(int), cudaMemcpyDeviceToDevice);
  positive<<<1, 32>>>(copied, zeros(32));
  cudaDeviceSynchronize();
}
