// A million threads of a short kernel. Prints the CPU seconds that the process has used when the
// launch begins, and again when it has ended.
#include <cstdio>
#include <ctime>

__global__ void scale(float *values, float factor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] = values[i] * factor + i; // The breakpoint.
}

static void printTime() {
  std::printf("cpu %f\n", static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  std::fflush(stdout);
}

int main() {
  const int count = 1 << 20;
  float *values;
  cudaMalloc(&values, count * sizeof(float));
  cudaMemset(values, 0, count * sizeof(float));
  cudaDeviceSynchronize();
  printTime();
  scale<<<count / 256, 256>>>(values, 2, count);
  const cudaError_t status = cudaDeviceSynchronize();
  printTime();
  return status;
}
