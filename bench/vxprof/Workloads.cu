// Workloads NAME SIZE: runs one of the loads that `run` profiles.
#include "../PlainSgemm.cuh"

#include <cstdlib>
#include <string>

constexpr int kBlock = 256;

/// `count` is a power of two.
__global__ void gather(const float *a, float *c, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (unsigned state = i, round = 0; round < 64; ++round) {
    state = state * 2654435761U + 1;
    sum += a[(state >> 8) & (count - 1)];
  }
  c[i] = sum;
}

__global__ void collatz(float *c) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int steps = 0;
  for (unsigned long long n = i + 1; n != 1; ++steps)
    n = n % 2 ? 3 * n + 1 : n / 2;
  c[i] = steps;
}

__global__ void increment(float *c) { ++c[threadIdx.x]; }

int main(int, char **argv) {
  const std::string name = argv[1];
  const int side = std::atoi(argv[2]);
  const int count = side * side;
  float *a, *c;
  for (float **array : {&a, &c}) {
    cudaMalloc(array, count * sizeof(float));
    cudaMemset(*array, 0, count * sizeof(float));
  }

  if (name == "sgemm")
    tiledSgemm<<<dim3(side / kTile, side / kTile), dim3(kTile, kTile)>>>(a, a, c, side);
  else if (name == "gather")
    gather<<<count / kBlock, kBlock>>>(a, c, count);
  else if (name == "collatz")
    collatz<<<count / kBlock, kBlock>>>(c);
  else
    for (int launch = 0; launch < count; ++launch)
      increment<<<1, 32>>>(c);
  return cudaDeviceSynchronize();
}
