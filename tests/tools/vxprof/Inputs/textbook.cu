// Four kernels whose costs docs/vxprof.md works out on paper.
#include <cstdio>
#include <numeric>
#include <vector>

constexpr int kCount = 4096;
constexpr int kStride = 32;
constexpr int kTile = 32;
constexpr int kSide = 64;

__global__ void copyCoalesced(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

__global__ void copyStrided(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * kStride];
}

template <int kPadding> __global__ void transpose(float *out, const float *in) {
  __shared__ float tile[kTile][kTile + kPadding];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * kTile + y) * kSide + blockIdx.x * kTile + x];
  __syncthreads();
  const float value = tile[x][y];
  out[(blockIdx.x * kTile + y) * kSide + blockIdx.y * kTile + x] = value;
}

/// Whether element i of the result is element `source(i)` of the input.
template <class Source> bool holds(const float *out, Source source) {
  std::vector<float> result(kCount);
  cudaMemcpy(result.data(), out, kCount * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < kCount; ++i)
    if (result[i] != source(i))
      return false;
  return true;
}

int main() {
  std::vector<float> numbers(kCount * kStride);
  std::iota(numbers.begin(), numbers.end(), 0);
  float *in = nullptr;
  float *out = nullptr;
  cudaMalloc(&in, numbers.size() * sizeof(float));
  cudaMalloc(&out, kCount * sizeof(float));
  cudaMemcpy(in, numbers.data(), numbers.size() * sizeof(float), cudaMemcpyHostToDevice);

  copyCoalesced<<<kCount / 256, 256>>>(out, in);
  bool isRight = holds(out, [](int i) { return i; });
  copyStrided<<<kCount / 256, 256>>>(out, in);
  isRight &= holds(out, [](int i) { return i * kStride; });
  for (auto *kernel : {transpose<0>, transpose<1>}) {
    cudaMemset(out, 0, kCount * sizeof(float));
    kernel<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kTile)>>>(out, in);
    isRight &= holds(out, [](int i) { return i % kSide * kSide + i / kSide; });
  }
  std::puts(isRight ? "right" : "wrong");
  return isRight ? 0 : 1;
}
