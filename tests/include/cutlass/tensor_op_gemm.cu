// Sm80 tensor-op GEMMs of ragged sizes, with three-stage cp.async pipelines. Between them they have
// all layouts, a serial split along k and a fused ReLU.
#include <cutlass/epilogue/thread/linear_combination_relu.h>
#include <cutlass/gemm/device/gemm.h>

#include "Problem.h"

using cutlass::bfloat16_t;
using cutlass::half_t;
using cutlass::tfloat32_t;
namespace epilogue = cutlass::epilogue::thread;

template <class T> constexpr int kPerAccess = 16 / sizeof(T);

template <class T, class A, class B, class Sum, class C, class Epilogue, bool kSplitsK = false>
using Gemm =
    cutlass::gemm::device::Gemm<T, A, T, B, typename Epilogue::ElementOutput, C, Sum,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80,
                                Shape<64, 64, 4 * kPerAccess<T>>, Shape<32, 32, 4 * kPerAccess<T>>,
                                Shape<16, 8, 2 * kPerAccess<T>>, Epilogue,
                                cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 3,
                                kPerAccess<T>, kPerAccess<T>, kSplitsK>;

int main() {
  using ToHalf = epilogue::LinearCombination<half_t, 8, half_t, half_t>;
  using ToFloat = epilogue::LinearCombination<float, 4>;
  using ToBytes = epilogue::LinearCombinationClamp<int8_t, 8, int32_t, float>;
  using Rectified = epilogue::LinearCombinationRelu<float, 4>;

  Problem<Gemm<half_t, RowMajor, RowMajor, half_t, RowMajor, ToHalf>>({77, 136, 104})
      .check("half TT");
  Problem<Gemm<bfloat16_t, ColumnMajor, ColumnMajor, float, ColumnMajor, ToFloat, true>>(
      {72, 67, 200})
      .check("bfloat16 NN serial split-K", 3);

  Problem<Gemm<tfloat32_t, ColumnMajor, RowMajor, float, RowMajor, Rectified>> rectified(
      {68, 100, 53});
  for (size_t i = 0; i < rectified.expected.size(); ++i)
    rectified.expected.host_data(i) = std::max(rectified.expected.host_data(i), 0.0F);
  rectified.check("tf32 NT with ReLU");

  Problem<Gemm<int8_t, RowMajor, ColumnMajor, int32_t, RowMajor, ToBytes>> bytes({70, 72, 208});
  cutlass::reference::host::Gemm<int8_t, RowMajor, int8_t, ColumnMajor, int8_t, RowMajor, float,
                                 int32_t, cutlass::arch::OpMultiplyAddSaturate>()(
      bytes.size, 2, bytes.a.host_ref(), bytes.b.host_ref(), -1, bytes.c.host_ref(),
      bytes.expected.host_ref());
  bytes.check("int8 TN with clamping");
}
