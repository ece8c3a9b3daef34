// CUTLASS's default Sm80 tensor-op GEMM on halves, 512 cubed, against a plain loop on floats.

#include "Compare.cuh"

#include <cutlass/gemm/device/gemm.h>

#include <vector>

using cutlass::half_t;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;
using Gemm =
    cutlass::gemm::device::Gemm<half_t, RowMajor, half_t, ColumnMajor, float, RowMajor, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80>;

constexpr int kSize = 512;
constexpr int kElements = kSize * kSize;

int main() {
  half_t *factor = nullptr;
  float *product = nullptr;
  require(cudaMallocManaged(&factor, kElements * sizeof *factor), "cudaMallocManaged");
  require(cudaMallocManaged(&product, kElements * sizeof *product), "cudaMallocManaged");
  std::vector<float> values(kElements);
  for (int i = 0; i < kElements; ++i)
    factor[i] = values[i] = i % 17 - i % 7;

  std::vector<float> expected(kElements);
  const auto onDevice = [&] {
    const Gemm::Arguments arguments({kSize, kSize, kSize}, {factor, kSize}, {factor, kSize},
                                    {product, kSize}, {product, kSize}, {1, 0});
    require(static_cast<int>(Gemm()(arguments)), "the GEMM");
  };
  const auto onHost = [&] {
    for (int i = 0; i < kElements; ++i) {
      float sum = 0;
      for (int k = 0; k < kSize; ++k)
        sum += values[i / kSize * kSize + k] * values[i % kSize * kSize + k];
      expected[i] = sum;
    }
  };
  compare("Half GEMM", onDevice, onHost);
  require(!std::equal(expected.begin(), expected.end(), product), "the comparison with the host");
}
