// Thread 0 reads just in front of a shared array and ignores the value, which a GPU lets pass.
#include "buffers.cuh"

__global__ void differences(int *out) {
  extern __shared__ volatile int values[];
  const unsigned t = threadIdx.x;
  values[t] = t * t;
  __syncthreads();
  const int left = values[t - 1]; // The index wraps, and so does a shared address.
  out[t] = t == 0 ? 0 : values[t] - left;
}

int main() {
  constexpr int kThreads = 64;
  int *out = zeros<int>(kThreads);
  differences<<<1, kThreads, kThreads * sizeof(int)>>>(out);
  const std::vector<int> results = download(out, kThreads);
  int wrong = 0;
  for (int t = 1; t < kThreads; ++t)
    wrong += results[t] != 2 * t - 1;
  std::printf("%d wrong\n", wrong);
}
