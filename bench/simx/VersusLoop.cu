// Times a naive SGEMM on simx and as the same triple loop in plain C++, and prints JSON.
#include "Instructions.cuh"

#include <vector>

#include "OpenClDialect.cuh"

namespace {

constexpr int kSide = 512;
constexpr int kRepeats = 5;

__attribute__((noinline)) void tripleLoop(const float *a, const float *b, float *out, int n) {
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
      out[row * n + column] = sum;
    }
}

} // namespace

int main() {
  constexpr int kCount = kSide * kSide;
  float *a = nullptr;
  require(cudaMallocManaged(&a, 3 * kCount * sizeof(float)), "cudaMallocManaged");
  float *b = a + kCount;
  float *out = b + kCount;
  for (int i = 0; i < 2 * kCount; ++i)
    a[i] = i % 7; // Small whole numbers, so that both sums are exact.

  std::vector<float> expected(kCount);
  Time simx, native;
  for (int i = 0; i < kRepeats; ++i) {
    native.keepBest(timeOf([&] { tripleLoop(a, b, expected.data(), kSide); }));
    simx.keepBest(timeOf([&] {
      naive_sgemm<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(a, b, out, kSide);
      require(cudaDeviceSynchronize(), "the kernel");
    }));
  }
  require(!std::equal(expected.begin(), expected.end(), out), "comparing the products");
  std::printf(R"({"simx": %.6f, "native": %.6f, "thread_instructions": %lu})"
              "\n",
              simx.cpu, native.cpu, instructionsSoFar(Unit::Thread) / kRepeats);
}
