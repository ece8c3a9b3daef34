// A whole small program, whose start-up time and resident memory are measured from outside.
//
// Usage: VectorAdd COUNT
#include <algorithm>
#include <cstdlib>
#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  const int count = std::atoi(argv[1]);
  const size_t bytes = count * sizeof(float);
  std::vector<float> values(count, 1.5f);
  float *input = nullptr;
  float *sum = nullptr;
  cudaMalloc(&input, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice);
  add<<<(count + 255) / 256, 256>>>(input, input, sum, count);
  cudaMemcpy(values.data(), sum, bytes, cudaMemcpyDeviceToHost);
  return std::ranges::count(values, 3.0f) == count ? 0 : 1;
}
