// The variance comes from a second pass over the row, so a large mean costs no accuracy.

#include "LayerNorm.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

enum TensorNumber { kX, kWeight, kBias, kY, kMean, kRstd, kTensors };
using At = Offsets<kTensors>;

__global__ void layerNorm(const __grid_constant__ Rows<kTensors> rows, Elements x,
                          Source<double> weight, Source<double> bias, Elements y, Elements means,
                          Elements rstds, double epsilon) {
  if (Team::row() >= rows.outer.count())
    return;
  const Row<kTensors, kMean> row(rows, Team::row());
  const uint32_t length = rows.inner.count();

  const double mean = row.sum([&](At at) { return x.load<double>(at[kX]); }) / length;
  const auto centered = [&](At at) { return x.load<double>(at[kX]) - mean; };
  const double squares = row.sum([&](At at) { return centered(at) * centered(at); });
  const double rstd = 1 / sqrt(squares / length + epsilon);

  row.forEach(
      [&](At at) { y.store(at[kY], centered(at) * rstd * weight[at[kWeight]] + bias[at[kBias]]); });
  if (Team::isLeader() && means.isPresent())
    means.store(row.start[kMean], mean);
  if (Team::isLeader() && rstds.isPresent())
    rstds.store(row.start[kRstd], rstd);
}

unsigned lastAxes(const LayerNorm &op) { return ~0U << (op.x.rank() - op.axes); }

void checkAffine(const char *name, const Tensor &tensor, const LayerNorm &op) {
  if (!tensor.isPresent())
    return;
  if (tensor.dtype != widened(op.x.dtype))
    requireSameDType(name, tensor.dtype, "x", op.x.dtype);
  requireShape(name, tensor, select(op.x.shape, lastAxes(op)));
}

void describeOutputs(LayerNorm &op) {
  requireDType("x", op.x.dtype, kFloats);
  if (op.axes < 1 || op.axes > op.x.rank())
    refuse("axes", "is " + std::to_string(op.axes) + ", but 'x' has shape " + toString(op.x.shape));
  if (!(op.epsilon >= 0))
    refuse("epsilon", "must be 0 or more");
  checkAffine("weight", op.weight, op);
  checkAffine("bias", op.bias, op);

  op.y = Tensor(op.x.dtype, op.x.shape);
  Dims shape = op.x.shape;
  for (int axis = op.x.rank() - op.axes; axis < op.x.rank(); ++axis)
    shape[axis] = 1;
  op.mean = op.rstd = Tensor(widened(op.x.dtype), shape);
}

Rows<kTensors> normalizedRows(const LayerNorm &op) {
  return rowsOf(lastAxes(op), op.x, op.weight, op.bias, op.y, op.mean, op.rstd);
}

Tiling tile(const LayerNorm &op) { return normalizedRows(op).tiling(); }

void launchRows(const LayerNorm &op, const Launch &launch) {
  launch(layerNorm, normalizedRows(op), op.x, {op.weight, 1}, {op.bias, 0}, op.y, op.mean, op.rstd,
         op.epsilon);
}

} // namespace

VXOPS_DEFINE(LayerNorm) {
  using Op = LayerNorm;
  return {.name = "layer_norm",
          .summary = "y = (x - mean) * rstd * weight + bias, over x's last axes",
          .parameters = {input("x", &Op::x), input("weight", &Op::weight).optional(),
                         input("bias", &Op::bias).optional(), output("y", &Op::y).inPlace(),
                         output("mean", &Op::mean).optional(), output("rstd", &Op::rstd).optional(),
                         attribute("axes", &Op::axes), attribute("epsilon", &Op::epsilon)},
          .infer = describeOutputs,
          .kernels = {{"rows", always, tile, launchRows}}};
}

} // namespace vx::ops
