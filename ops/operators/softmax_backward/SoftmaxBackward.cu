#include "SoftmaxBackward.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

template <class T>
__global__ void softmaxBackward(const __grid_constant__ Rows<3> rows, Elements grad, Elements y,
                                Elements gradX, bool isLog) {
  if (Team::row() >= rows.outer.count())
    return;
  const Row<3> row(rows, Team::row());
  const T total =
      row.sum([&](Offsets<3> at) { return grad.load<T>(at[0]) * (isLog ? 1 : y.load<T>(at[1])); });
  row.forEach([&](Offsets<3> at) {
    const T gradient = grad.load<T>(at[0]);
    const T result = y.load<T>(at[1]);
    gradX.store(at[2], isLog ? gradient - exp(result) * total : result * (gradient - total));
  });
}

Rows<3> rowsAlongAxis(const SoftmaxBackward &op) {
  return rowsOf(1U << requireAxis("axis", op.axis, op.grad.rank()), op.grad, op.y, op.gradX);
}

void describeOutput(SoftmaxBackward &op) {
  requireDType("grad", op.grad.dtype, kFloats);
  requireSameDType("y", op.y.dtype, "grad", op.grad.dtype);
  requireShape("y", op.y, op.grad.shape);
  requireAxis("axis", op.axis, op.grad.rank());
  op.gradX = Tensor(op.grad.dtype, op.grad.shape);
}

Tiling tile(const SoftmaxBackward &op) { return rowsAlongAxis(op).tiling(); }

void launchRows(const SoftmaxBackward &op, const Launch &launch) {
  withFloatType(op.grad.dtype, [&]<class T>(T) {
    launch(softmaxBackward<T>, rowsAlongAxis(op), op.grad, op.y, op.gradX, op.log);
  });
}

} // namespace

VXOPS_DEFINE(SoftmaxBackward) {
  using Op = SoftmaxBackward;
  return {.name = "softmax_backward",
          .summary = "The gradient of softmax's x, from its y and the gradient of that",
          .parameters = {input("grad", &Op::grad), input("y", &Op::y),
                         output("grad_x", &Op::gradX).inPlace(), attribute("axis", &Op::axis),
                         attribute("log", &Op::log)},
          .infer = describeOutput,
          .kernels = {{"rows", always, tile, launchRows}}};
}

} // namespace vx::ops
