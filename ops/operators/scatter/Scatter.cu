// Only the elements of one line along the axis can meet in the destination. Each line has a thread
// to itself, so no atomics are needed and results repeat exactly.

#include "Scatter.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Indices.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

template <class T>
__global__ void scatter(const __grid_constant__ Rows<3> lines, const int64_t *index,
                        Source<T> source, Elements destination, IndexedAxis axis,
                        bool accumulates) {
  if (Team::row() >= lines.outer.count())
    return;
  Row<3>(lines, Team::row()).forEach([&](Offsets<3> at) {
    const int64_t offset = at[2] + axis.offsetOf(index[at[0]]);
    const T value = source[at[1]];
    destination.store(offset, accumulates ? destination.load<T>(offset) + value : value);
  });
}

void check(Scatter &op) {
  requireIndex(op.index, "destination", op.destination, op.axis);
  requireOperandOf("source", op.source, op.destination.dtype);
  requireBroadcastsTo("source", op.source.tensor, op.index.shape);
  if (op.destination.elements() == 0 && op.index.elements() > 0)
    refuse("destination", "is empty, so every index is out of range");
}

Rows<3> linesOf(const Scatter &op) {
  const int axis = requireAxis("axis", op.axis, op.index.rank());
  return rowsOf(1U << axis, op.index, op.source.tensor,
                alignedWith(op.index, op.destination, axis));
}

Tiling tile(const Scatter &op) { return tileRowPerThread(linesOf(op).outer.count()); }

void launchLines(const Scatter &op, const Launch &launch) {
  const IndexedAxis axis(op.destination, requireAxis("axis", op.axis, op.index.rank()));
  withComputeType(op.destination.dtype, [&]<class T>(T) {
    launch(scatter<T>, linesOf(op), op.index.as<int64_t>(), op.source, op.destination, axis,
           op.accumulate);
  });
}

} // namespace

VXOPS_DEFINE(Scatter) {
  return {.name = "scatter",
          .summary = "Writes or adds source to destination at index along the axis",
          .parameters = {operand("source", &Scatter::source), input("index", &Scatter::index),
                         updated("destination", &Scatter::destination),
                         attribute("axis", &Scatter::axis),
                         attribute("accumulate", &Scatter::accumulate)},
          .infer = check,
          .kernels = {{"lines", always, tile, launchLines}}};
}

} // namespace vx::ops
