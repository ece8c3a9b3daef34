// The first CUDA program: y = a * x + y, with explicit copies.

#include "check.h"

#include <vector>

__global__ void saxpy(int count, float a, const float *x, float *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    y[i] = a * x[i] + y[i];
}

int main() {
  constexpr int kCount = 10000;
  constexpr int kBlock = 256;
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> x(kCount);
  std::vector<float> y(kCount, 1);
  for (int i = 0; i < kCount; ++i)
    x[i] = i;

  float *deviceX = nullptr;
  float *deviceY = nullptr;
  CHECK(cudaMalloc(&deviceX, kBytes));
  CHECK(cudaMalloc(&deviceY, kBytes));
  CHECK(cudaMemcpy(deviceX, x.data(), kBytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceY, y.data(), kBytes, cudaMemcpyHostToDevice));
  saxpy<<<(kCount + kBlock - 1) / kBlock, kBlock>>>(kCount, 2, deviceX, deviceY);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(y.data(), deviceY, kBytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceX));
  CHECK(cudaFree(deviceY));

  int wrong = 0;
  for (int i = 0; i < kCount; ++i)
    wrong += y[i] != 2 * x[i] + 1;
  std::printf("saxpy: %d of %d elements wrong\n", wrong, kCount);
  return wrong != 0;
}
