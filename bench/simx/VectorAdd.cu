// A whole small program, whose start-up time and resident memory are measured from outside.
#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

int main() {
  constexpr int kCount = 4096;
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> values(kCount, 1.5f);
  float *input = nullptr;
  float *sum = nullptr;
  cudaMalloc(&input, kBytes);
  cudaMalloc(&sum, kBytes);
  cudaMemcpy(input, values.data(), kBytes, cudaMemcpyHostToDevice);
  add<<<kCount / 256, 256>>>(input, input, sum, kCount);
  cudaMemcpy(values.data(), sum, kBytes, cudaMemcpyDeviceToHost);
  return values == std::vector<float>(kCount, 3.0f) ? 0 : 1;
}
