// Times CUTLASS's SIMT SGEMM, whose tiles need far more than 32 registers, and prints JSON.
#include "Instructions.cuh"

#include <cutlass/gemm/device/gemm.h>

#include <numeric>
#include <vector>

int main() {
  using Layout = cutlass::layout::RowMajor;
  using Gemm = cutlass::gemm::device::Gemm<float, Layout, float, Layout, float, Layout>;
  constexpr int kSide = 512;
  constexpr int kCount = kSide * kSide;
  constexpr double kSeconds = 12;
  constexpr double kNearlyFullSpeed = 1.25;

  float *a = nullptr;
  require(cudaMallocManaged(&a, 3 * kCount * sizeof(float)), "cudaMallocManaged");
  float *b = a + kCount;
  float *out = b + kCount;
  for (int i = 0; i < 2 * kCount; ++i)
    a[i] = i % 7; // Small whole numbers, so that the sums are exact.

  const Gemm::Arguments arguments({kSide, kSide, kSide}, {a, kSide}, {b, kSide}, {out, kSide},
                                  {out, kSide}, {1.0f, 0.0f});
  const auto multiply = [&] {
    require(static_cast<int>(Gemm()(arguments)), "the launch");
    require(cudaDeviceSynchronize(), "the kernel");
  };
  std::vector<double> times{timeOf(multiply).wall};
  const uint64_t instructions = instructionsSoFar(Unit::Warp);
  for (double total = 0; total < kSeconds;)
    total += times.emplace_back(timeOf(multiply).wall);
  const double best = std::ranges::min(times);
  const auto warm =
      std::ranges::find_if(times, [&](double time) { return time < kNearlyFullSpeed * best; });

  for (int i = 0; i < kCount; ++i) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k)
      sum += a[i / kSide * kSide + k] * b[k * kSide + i % kSide];
    require(out[i] != sum, "comparing the products");
  }
  std::printf(R"({"first": %.6f, "warm": %.6f, "warming": %.3f, "instructions": %lu})"
              "\n",
              times.front(), best, std::reduce(times.begin(), warm), instructions);
}
