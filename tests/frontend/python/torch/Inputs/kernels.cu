// Kernels that PyTorch's own operators never are: blocked, endless, faulty or talkative.

#include <cstdio>

namespace {

__global__ void holdUntilSet(const volatile int *flag) {
  while (!*flag) {
  }
}

__global__ void storeOne(int *address) { *address = 1; }

__global__ void greet() { printf("hello from the device\n"); }

} // namespace

extern "C" {
void hold(cudaStream_t stream, const int *flag) { holdUntilSet<<<1, 1, 0, stream>>>(flag); }
void store(cudaStream_t stream, int *address) { storeOne<<<1, 1, 0, stream>>>(address); }
void hello(cudaStream_t stream) { greet<<<1, 1, 0, stream>>>(); }
}
