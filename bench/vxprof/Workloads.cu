// Workloads NAME SIZE: runs one of the loads that `run` profiles.
#include <cstdlib>
#include <string>

constexpr int kTile = 16;
constexpr int kBlock = 256;

__global__ void sgemm(const float *a, const float *b, float *c, int n) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k)
      sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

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
    sgemm<<<dim3(side / kTile, side / kTile), dim3(kTile, kTile)>>>(a, a, c, side);
  else if (name == "gather")
    gather<<<count / kBlock, kBlock>>>(a, c, count);
  else if (name == "collatz")
    collatz<<<count / kBlock, kBlock>>>(c);
  else
    for (int launch = 0; launch < count; ++launch)
      increment<<<1, 32>>>(c);
  return cudaDeviceSynchronize();
}
