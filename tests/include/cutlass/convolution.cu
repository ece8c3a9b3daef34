// A padded and strided 2D convolution on tensor operations, and CUTLASS's own device utilities.
#include <cutlass/conv/conv2d_problem_size.h>
#include <cutlass/conv/device/implicit_gemm_convolution.h>
#include <cutlass/conv/kernel/default_conv2d_fprop.h>
#include <cutlass/util/reference/device/convolution.h>
#include <cutlass/util/reference/device/tensor_fill.h>
#include <cutlass/util/reference/host/convolution.h>
#include <cutlass/util/reference/host/tensor_norm.h>

#include "Problem.h"

using cutlass::half_t;
using Layout = cutlass::layout::TensorNHWC;
namespace conv = cutlass::conv;
namespace reference = cutlass::reference;

using Convolution = conv::device::ImplicitGemmConvolution<conv::kernel::DefaultConv2dFprop<
    half_t, Layout, half_t, Layout, float, Layout, float, cutlass::arch::OpClassTensorOp,
    cutlass::arch::Sm80, Shape<64, 64, 32>, Shape<32, 32, 32>, Shape<16, 8, 16>,
    cutlass::epilogue::thread::LinearCombination<float, 4>,
    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 3,
    cutlass::arch::OpMultiplyAdd>::Kernel>;

int main() {
  RandomTensor<half_t, Layout> image({2, 11, 13, 24}), filters({40, 3, 3, 24});
  reference::device::TensorFillRandomUniform(image.device_view(), 1, half_t(4), half_t(-4), 0);
  reference::device::TensorFillRandomGaussian(filters.device_view(), 2, half_t(0), half_t(2), 0);
  image.sync_host();
  filters.sync_host();

  const conv::Conv2dProblemSize size(image.extent(), filters.extent(), {1, 1, 1, 1}, {2, 1}, {1, 1},
                                     conv::Mode::kCrossCorrelation);
  RandomTensor<float, Layout> c(size.output_extent()), d(c.extent()), plain(c.extent()),
      expected(c.extent());
  reference::host::Conv2dFprop<half_t, Layout, half_t, Layout, float, Layout, float>(
      size, image.host_ref(), filters.host_ref(), c.host_ref(), expected.host_ref(), 2, -1);
  // Unless the fills worked, the products would be too small or too large for this.
  const double spread = reference::host::TensorNorm(expected.host_view()) / sqrt(expected.size());
  printf("device fills: %s\n", spread > 100 && spread < 150 ? "as random as asked" : "wrong");

  report("implicit GEMM",
         run<Convolution>({size,
                           image.device_ref(),
                           filters.device_ref(),
                           c.device_ref(),
                           d.device_ref(),
                           {2, -1}}),
         d, expected);
  report("reference kernel",
         reference::device::Conv2dFprop<half_t, Layout, half_t, Layout, float, Layout, float>(
             size, image.device_ref(), filters.device_ref(), c.device_ref(), plain.device_ref(), 2,
             -1),
         plain, expected);
}
