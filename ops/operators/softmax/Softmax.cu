// Each row is shifted by its largest element, so that no exponential overflows.

#include "Softmax.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

template <class T>
__global__ void softmax(const __grid_constant__ Rows<2> rows, Elements x, Elements y, bool isLog) {
  if (Team::row() >= rows.outer.count())
    return;
  const Row<2> row(rows, Team::row());

  T largest = -INFINITY;
  row.forEach([&](Offsets<2> at) { largest = fmax(largest, x.load<T>(at[0])); });
  largest = Team::reduce(largest, [](T a, T b) { return fmax(a, b); });

  const T total = row.sum([&](Offsets<2> at) { return exp(x.load<T>(at[0]) - largest); });
  const T logOfTotal = isLog ? log(total) : 0;
  row.forEach([&](Offsets<2> at) {
    const T shifted = x.load<T>(at[0]) - largest;
    y.store(at[1], isLog ? shifted - logOfTotal : exp(shifted) / total);
  });
}

Rows<2> rowsAlongAxis(const Softmax &op) {
  return rowsOf(1U << requireAxis("axis", op.axis, op.x.rank()), op.x, op.y);
}

void describeOutput(Softmax &op) {
  requireDType("x", op.x.dtype, kFloats);
  requireAxis("axis", op.axis, op.x.rank());
  op.y = Tensor(op.x.dtype, op.x.shape);
}

Tiling tile(const Softmax &op) { return rowsAlongAxis(op).tiling(); }

void launchRows(const Softmax &op, const Launch &launch) {
  withFloatType(op.x.dtype,
                [&]<class T>(T) { launch(softmax<T>, rowsAlongAxis(op), op.x, op.y, op.log); });
}

} // namespace

VXOPS_DEFINE(Softmax) {
  return {.name = "softmax",
          .summary = "y = exp(x) / sum(exp(x)) along the axis, or its logarithm",
          .parameters = {input("x", &Softmax::x), output("y", &Softmax::y).inPlace(),
                         attribute("axis", &Softmax::axis), attribute("log", &Softmax::log)},
          .infer = describeOutput,
          .kernels = {{"rows", always, tile, launchRows}}};
}

} // namespace vx::ops
