// Only the elements of one line along the axis can meet in the destination. Each line has a thread
// to itself, so no atomics are needed and results repeat exactly. Where the caller knows that none
// meet, each element has a thread.

#include "Scatter.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Indices.cuh>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

template <class T> struct Writer {
  const int64_t *index;
  Source<T> source;
  Elements destination;
  IndexedAxis axis;
  bool accumulates;
  Scatter::Function function;

  explicit Writer(const Scatter &op)
      : index(op.index.as<int64_t>()), source(op.source), destination(op.destination),
        axis(op.destination, requireAxis("axis", op.axis, op.index.rank())),
        accumulates(op.accumulate), function(op.function) {}

  __device__ T combine(T held, T value) const {
    if (function == Scatter::Function::Sum)
      return held + value;
    if constexpr (!std::is_same_v<T, Complex>) {
      if (function != Scatter::Function::Prod) {
        const bool wins = function == Scatter::Function::Max ? value > held : value < held;
        return wins || value != value ? value : held;
      }
    }
    return held * value;
  }

  __device__ void operator()(Offsets<3> at) const {
    const int64_t offset = at[2] + axis.offsetOf(index[at[0]]);
    const T value = source[at[1]];
    destination.store(offset, accumulates ? combine(destination.load<T>(offset), value) : value);
  }
};

template <class T>
__global__ void scatterLines(const __grid_constant__ Rows<3> lines, Writer<T> write) {
  if (Team::row() < lines.outer.count())
    Row<3>(lines, Team::row()).forEach(write);
}

template <class T>
__global__ void scatterElements(const __grid_constant__ Layout<3> layout, Writer<T> write) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count()))
    write(layout.offsetsOf(element));
}

void check(Scatter &op) {
  requireIndex(op.index, "destination", op.destination, op.axis);
  requireOperandOf("source", op.source, op.destination.dtype);
  requireBroadcastsTo("source", op.source.tensor, op.index.shape);
  if (op.function == Scatter::Function::Max || op.function == Scatter::Function::Min)
    requireDType("destination", op.destination.dtype, DType::Bool | kReals);
  if (op.destination.elements() == 0 && op.index.elements() > 0)
    refuse("destination", "is empty, so every index is out of range");
}

Rows<3> linesOf(const Scatter &op) {
  const int axis = requireAxis("axis", op.axis, op.index.rank());
  return rowsOf(1U << axis, op.index, op.source.tensor,
                alignedWith(op.index, op.destination, axis));
}

bool isDistinct(const Scatter &op) { return op.distinct; }

Tiling tileLines(const Scatter &op) { return tileRowPerThread(linesOf(op).outer.count()); }
Tiling tileEach(const Scatter &op) { return tileElements(op.index.elements()); }

void launchLines(const Scatter &op, const Launch &launch) {
  withComputeType(op.destination.dtype,
                  [&]<class T>(T) { launch(scatterLines<T>, linesOf(op), Writer<T>(op)); });
}

void launchEach(const Scatter &op, const Launch &launch) {
  const int axis = requireAxis("axis", op.axis, op.index.rank());
  Dims strides[] = {op.index.strides, op.source.tensor.broadcastTo(op.index.shape).strides,
                    alignedWith(op.index, op.destination, axis).strides};
  withComputeType(op.destination.dtype, [&]<class T>(T) {
    launch(scatterElements<T>, {op.index.shape, strides}, Writer<T>(op));
  });
}

} // namespace

VXOPS_DEFINE(Scatter) {
  return {.name = "scatter",
          .summary = "Writes or adds source to destination at index along the axis",
          .parameters =
              {operand("source", &Scatter::source), input("index", &Scatter::index),
               updated("destination", &Scatter::destination), attribute("axis", &Scatter::axis),
               attribute("accumulate", &Scatter::accumulate),
               attribute("distinct", &Scatter::distinct),
               choice("function", &Scatter::function, {"sum", "prod", "max", "min"}).optional()},
          .infer = check,
          .kernels = {{"elements", isDistinct, tileEach, launchEach},
                      {"lines", always, tileLines, launchLines}}};
}

} // namespace vx::ops
