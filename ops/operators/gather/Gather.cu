#include "Gather.h"

#include <vxops/Definition.h>
#include <vxops/Indices.cuh>
#include <vxops/Runs.cuh>

namespace vx::ops {
namespace {

template <class Bits>
__global__ void gather(const __grid_constant__ Layout<3> layout, Bits *y, const int64_t *index,
                       const Bits *x, IndexedAxis axis) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<3> at = layout.offsetsOf(element);
    y[at[0]] = x[at[2] + axis.offsetOf(index[at[1]])];
  }
}

/// One index serves a whole run, as in an embedding.
template <class Bits>
__global__ void gatherRuns(const __grid_constant__ Runs<3> runs, Bits *y, const int64_t *index,
                           const Bits *x, IndexedAxis axis) {
  runs.withRun([&](const Run<3> &run) {
    const Bits *from = x + run.start[2] + axis.offsetOf(index[run.start[1]]);
    run.forEach([&](int64_t element) { y[run.start[0] + element] = from[element]; });
  });
}

void describeOutput(Gather &op) {
  requireIndex(op.index, "x", op.x, op.axis);
  op.y = Tensor(op.x.dtype, op.index.shape);
}

int axisOf(const Gather &op) { return requireAxis("axis", op.axis, op.x.rank()); }

Runs<3> gatheredRuns(const Gather &op) {
  return runsOf(op.y, op.index, alignedWith(op.index, op.x, axisOf(op)));
}

bool takesWholeRuns(const Gather &op) {
  const Runs<3> runs = gatheredRuns(op);
  return runs.exist() && !runs.moves(1) && runs.moves(2);
}

Tiling tileRuns(const Gather &op) { return gatheredRuns(op).tiling(); }
Tiling tileStrided(const Gather &op) { return tileElements(op.y.elements()); }

void launchRuns(const Gather &op, const Launch &launch) {
  withBitsType(op.x.dtype, [&]<class Bits>(Bits) {
    launch(gatherRuns<Bits>, gatheredRuns(op), op.y.as<Bits>(), op.index.as<int64_t>(),
           op.x.as<Bits>(), {op.x, axisOf(op)});
  });
}

void launchStrided(const Gather &op, const Launch &launch) {
  const Layout<3> layout = layoutOf(op.y, op.index, alignedWith(op.index, op.x, axisOf(op)));
  withBitsType(op.x.dtype, [&]<class Bits>(Bits) {
    launch(gather<Bits>, layout, op.y.as<Bits>(), op.index.as<int64_t>(), op.x.as<Bits>(),
           {op.x, axisOf(op)});
  });
}

} // namespace

VXOPS_DEFINE(Gather) {
  return {.name = "gather",
          .summary = "y = the elements of x at index along the axis",
          .parameters = {input("x", &Gather::x), input("index", &Gather::index),
                         output("y", &Gather::y), attribute("axis", &Gather::axis)},
          .infer = describeOutput,
          .kernels = {{"runs", takesWholeRuns, tileRuns, launchRuns},
                      {"strided", always, tileStrided, launchStrided}}};
}

} // namespace vx::ops
