// The event is recorded before the kernel that it should stand for.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: stream-race
}

int main() {
  int *x = zeros(64), *y = zeros(64);
  cudaStream_t producer = newStream(), consumer = newStream();
  cudaEvent_t filled = nullptr;
  cudaEventCreate(&filled);
  cudaEventRecord(filled, producer);
  fill<<<1, 64, 0, producer>>>(x);
  cudaStreamWaitEvent(consumer, filled);
  cudaMemcpyAsync(y, x, 256, cudaMemcpyDefault, consumer); // BUG: stream-race
  cudaDeviceSynchronize();
}
