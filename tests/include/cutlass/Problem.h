// What the CUTLASS tests share. Operands are small whole numbers, so every sum is exact, and the
// device must agree with CUTLASS's host reference to the bit.
#pragma once

#include <cutlass/util/host_tensor.h>
#include <cutlass/util/reference/host/gemm.h>
#include <cutlass/util/reference/host/tensor_compare.h>
#include <cutlass/util/reference/host/tensor_fill.h>

#include <cstdio>

using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;
template <int kM, int kN, int kK> using Shape = cutlass::gemm::GemmShape<kM, kN, kK>;

template <class Element, class Layout> struct RandomTensor : cutlass::HostTensor<Element, Layout> {
  explicit RandomTensor(typename Layout::TensorCoord extent) : RandomTensor::HostTensor(extent) {
    static int seed = 0;
    cutlass::reference::host::TensorFillRandomUniform(this->host_view(), ++seed, 3, -3, 0);
    this->sync_device();
  }
};

template <class Operation> cutlass::Status run(const typename Operation::Arguments &arguments) {
  const cutlass::DeviceAllocation<uint8_t> workspace(Operation::get_workspace_size(arguments));
  const cutlass::Status status = Operation::can_implement(arguments);
  return status == cutlass::Status::kSuccess ? Operation()(arguments, workspace.get()) : status;
}

template <class Tensor>
void report(const char *name, cutlass::Status status, Tensor &result, Tensor &expected) {
  result.sync_host();
  const bool agrees =
      cutlass::reference::host::TensorEquals(result.host_view(), expected.host_view());
  printf("%s: %s, %s\n", name, cutlassGetStatusString(status), agrees ? "agrees" : "differs");
}

/// D = 2 A B - C, in the types and layouts of a device-level GEMM.
template <class Gemm> struct Problem {
  using Output = RandomTensor<typename Gemm::ElementC, typename Gemm::LayoutC>;
  using Scalar = typename Gemm::EpilogueOutputOp::ElementCompute;

  explicit Problem(cutlass::gemm::GemmCoord size)
      : size(size), a(size.mk()), b(size.kn()), c(size.mn()), d(size.mn()), expected(size.mn()) {
    cutlass::reference::host::compute_gemm(size, Scalar(2), a.host_ref(), b.host_ref(), Scalar(-1),
                                           c.host_ref(), expected.host_ref(),
                                           typename Gemm::ElementAccumulator(0));
  }

  void check(const char *name, int slicesOfK = 1) {
    report(name,
           run<Gemm>({size,
                      a.device_ref(),
                      b.device_ref(),
                      c.device_ref(),
                      d.device_ref(),
                      {Scalar(2), Scalar(-1)},
                      slicesOfK}),
           d, expected);
  }

  cutlass::gemm::GemmCoord size;
  RandomTensor<typename Gemm::ElementA, typename Gemm::LayoutA> a;
  RandomTensor<typename Gemm::ElementB, typename Gemm::LayoutB> b;
  Output c, d, expected;
};
