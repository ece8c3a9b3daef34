// The last float4 is only half inside.
#include "../Memory.h"

__global__ void clear(float4 *x) {
  x[threadIdx.x] = make_float4(0, 0, 0, 0); // BUG: out-of-bounds
}

int main() {
  clear<<<1, 8>>>(reinterpret_cast<float4 *>(zeros<float>(30)));
  cudaDeviceSynchronize();
}
