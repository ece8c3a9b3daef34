// A half-precision GEMM on CUTLASS's Sm80 tensor operations, checked against its host reference.
//
//   vxcc -isystem build/deps/cutlass/include -o gemm examples/cutlass/gemm.cu

#include <cutlass/gemm/device/gemm.h>
#include <cutlass/util/host_tensor.h>
#include <cutlass/util/reference/host/gemm.h>
#include <cutlass/util/reference/host/tensor_compare.h>
#include <cutlass/util/reference/host/tensor_fill.h>

#include <cstdio>

using cutlass::half_t;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;
namespace reference = cutlass::reference::host;

using Gemm =
    cutlass::gemm::device::Gemm<half_t, RowMajor, half_t, ColumnMajor, float, RowMajor, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80>;

int main() {
  const cutlass::gemm::GemmCoord size(200, 136, 264);
  cutlass::HostTensor<half_t, RowMajor> a(size.mk());
  cutlass::HostTensor<half_t, ColumnMajor> b(size.kn());
  cutlass::HostTensor<float, RowMajor> product(size.mn());
  cutlass::HostTensor<float, RowMajor> expected(size.mn());

  // Whole numbers from -4 to 4 keep every sum exact.
  reference::TensorFillRandomUniform(a.host_view(), 1, 4, -4, 0);
  reference::TensorFillRandomUniform(b.host_view(), 2, 4, -4, 0);
  a.sync_device();
  b.sync_device();

  const cutlass::Status status = Gemm()(
      {size, a.device_ref(), b.device_ref(), product.device_ref(), product.device_ref(), {1, 0}});
  product.sync_host();

  reference::compute_gemm(size, 1.0F, a.host_ref(), b.host_ref(), 0.0F, expected.host_ref(), 0.0F);
  const bool agrees = reference::TensorEquals(product.host_view(), expected.host_view());
  std::printf("gemm: %s, and the host %s\n", cutlassGetStatusString(status),
              agrees ? "agrees" : "disagrees");
  return agrees ? 0 : 1;
}
