// Runs a few kernels on the chosen backend and checks their results. For each it prints a line of
// name, warp instructions, thread instructions, cycles and CPU seconds, parted by tabs.
#include "../PlainSgemm.cuh"
#include "../simx/Timing.cuh"

#include <vortex2.h>

constexpr int kSide = 128;
constexpr int kCount = kSide * kSide;
constexpr int kBlock = 256;

__global__ void vectorAdd(const float *a, const float *b, float *c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}

__host__ __device__ float collatzSteps(unsigned start) {
  int steps = 0;
  for (unsigned long long n = start; n != 1; ++steps)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

__global__ void collatz(float *c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = collatzSteps(i + 1);
}

__global__ void collatzInOneBlock(float *c) {
  for (int i = threadIdx.x; i < kCount; i += blockDim.x)
    c[i] = collatzSteps(i + 1);
}

struct Counts {
  uint64_t warpInstructions, threadInstructions, cycles;
};

Counts countsSoFar(vx_device_h device) {
  constexpr uint32_t kAllCores = 0xFFFFFFFF;
  Counts counts;
  require(vx_device_mpm_query(device, 0, 0xB02, kAllCores, &counts.warpInstructions), "query");
  require(vx_device_mpm_query(device, 0, 0xB03, kAllCores, &counts.threadInstructions), "query");
  require(vx_device_mpm_query(device, 0, 0xB00, 0, &counts.cycles), "query");
  return counts;
}

int main() {
  vx_device_h device;
  require(vx_device_open(0, &device), "vx_device_open");
  float *a, *b, *c;
  for (float **array : {&a, &b, &c})
    require(cudaMallocManaged(array, kCount * sizeof(float)), "cudaMallocManaged");
  // Small integers, so that every sum is exact.
  for (int i = 0; i < kCount; ++i) {
    a[i] = i % 13 - 6;
    b[i] = i % 7 - 3;
  }

  const auto measure = [&](const char *name, auto launch, auto expected) {
    std::fill_n(c, kCount, -1e9F);
    const Counts before = countsSoFar(device);
    const Time time = timeOf([&] {
      launch();
      require(cudaDeviceSynchronize(), name);
    });
    const Counts after = countsSoFar(device);
    for (int i = 0; i < kCount; ++i)
      require(c[i] != expected(i), name);
    std::printf("%s\t%lu\t%lu\t%lu\t%f\n", name, after.warpInstructions - before.warpInstructions,
                after.threadInstructions - before.threadInstructions, after.cycles - before.cycles,
                time.cpu);
  };
  const auto product = [&](int i) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k)
      sum += a[i / kSide * kSide + k] * b[k * kSide + i % kSide];
    return sum;
  };

  const dim3 tiles(kSide / kTile, kSide / kTile), tile(kTile, kTile);
  measure("Tiled SGEMM, 128 x 128", [&] { tiledSgemm<<<tiles, tile>>>(a, b, c, kSide); }, product);
  measure("Naive SGEMM, 128 x 128", [&] { naiveSgemm<<<tiles, tile>>>(a, b, c, kSide); }, product);
  measure(
      "Vector addition, 16384", [&] { vectorAdd<<<kCount / kBlock, kBlock>>>(a, b, c); },
      [&](int i) { return a[i] + b[i]; });
  measure(
      "Collatz, divergent", [&] { collatz<<<kCount / kBlock, kBlock>>>(c); },
      [](int i) { return collatzSteps(i + 1); });
  // The other cores are idle, so this shows what they cost.
  measure(
      "Collatz, in one block", [&] { collatzInOneBlock<<<1, kBlock>>>(c); },
      [](int i) { return collatzSteps(i + 1); });
}
