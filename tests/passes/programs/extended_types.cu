// Clang's own arithmetic types, for which the code generator would call a run-time library.
#include "buffers.cuh"

template <class Small> __host__ __device__ int smallFloat(int t) {
  const Small third = Small(float(t) / 3);
  const Small fromDouble = Small(double(t) * 1.1);
  return int(float(third) * 256) + int(float(Small(third * fromDouble)));
}

__host__ __device__ int wideInteger(int t) {
  const auto fromFloat = static_cast<__int128>(float(t - 20) * 1e25F);
  const auto fromDouble = static_cast<unsigned __int128>(t * 3e30);
  return int(fromFloat >> 70) + int(fromDouble >> 90) + int(double(fromFloat / 7) * 1e-22);
}

template <int (*function)(int)> __global__ void apply(int *out) {
  out[threadIdx.x] = function(threadIdx.x);
}

template <int (*function)(int)> void compare(const char *name) {
  constexpr int kThreads = 40;
  int *out = zeros<int>(kThreads);
  apply<function><<<1, kThreads>>>(out);
  const std::vector<int> results = download(out, kThreads);
  int wrong = 0;
  for (int t = 0; t < kThreads; ++t)
    wrong += results[t] != function(t);
  std::printf("%s: %d differ from the host\n", name, wrong);
}

int main() {
  compare<smallFloat<_Float16>>("_Float16");
  compare<wideInteger>("__int128");
}
