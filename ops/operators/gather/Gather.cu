#include "Gather.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Indices.cuh>
#include <vxops/Layout.cuh>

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

void describeOutput(Gather &op) {
  requireIndex(op.index, "x", op.x, op.axis);
  op.y = Tensor(op.x.dtype, op.index.shape);
}

Tiling tile(const Gather &op) { return tileElements(op.y.elements()); }

void launchStrided(const Gather &op, const Launch &launch) {
  const int axis = requireAxis("axis", op.axis, op.x.rank());
  const Layout<3> layout = layoutOf(op.y, op.index, alignedWith(op.index, op.x, axis));
  withBitsType(op.x.dtype, [&]<class Bits>(Bits) {
    launch(gather<Bits>, layout, op.y.as<Bits>(), op.index.as<int64_t>(), op.x.as<Bits>(),
           {op.x, axis});
  });
}

} // namespace

VXOPS_DEFINE(Gather) {
  return {.name = "gather",
          .summary = "y = the elements of x at index along the axis",
          .parameters = {input("x", &Gather::x), input("index", &Gather::index),
                         output("y", &Gather::y), attribute("axis", &Gather::axis)},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
