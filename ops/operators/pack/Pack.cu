// A warp copies a column.

#include "Pack.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>

namespace vx::ops {
namespace {

template <class Bits>
__global__ void copyColumns(Bits *matrix, int64_t rowStride, int64_t columnStride, Bits *packed,
                            int64_t packedStride, bool isUpper, bool unpacks) {
  const int64_t n = gridDim.x;
  const int64_t column = blockIdx.x;
  const int64_t start = column * (isUpper ? column + 1 : 2 * n - column - 1) / 2;
  const int64_t end = isUpper ? column + 1 : n;
#pragma unroll 1
  for (int64_t row = (isUpper ? 0 : column) + threadIdx.x; row < end; row += kWarpThreads) {
    Bits &whole = matrix[row * rowStride + column * columnStride];
    Bits &part = packed[(start + row) * packedStride];
    if (unpacks)
      whole = part;
    else
      part = whole;
  }
}

void check(Pack &op) {
  requireRank("matrix", op.matrix, 2, 2);
  const int64_t n = op.matrix.shape[0];
  requireShape("matrix", op.matrix, {n, n});
  requireSameDType("packed", op.packed.dtype, "matrix", op.matrix.dtype);
  requireShape("packed", op.packed, {n * (n + 1) / 2});
}

Tiling tile(const Pack &op) { return tileWarps(op.matrix.shape[1]); }

void launchColumns(const Pack &op, const Launch &launch) {
  withBitsType(op.matrix.dtype, [&]<class Bits>(Bits) {
    launch(copyColumns<Bits>, op.matrix.as<Bits>(), op.matrix.strides[0], op.matrix.strides[1],
           op.packed.as<Bits>(), op.packed.strides[0], op.isUpper, op.unpacks);
  });
}

} // namespace

VXOPS_DEFINE(Pack) {
  return {.name = "pack",
          .summary = "copies between a triangle of a matrix and its packed form",
          .parameters = {updated("matrix", &Pack::matrix), updated("packed", &Pack::packed),
                         attribute("upper", &Pack::isUpper), attribute("unpacks", &Pack::unpacks)},
          .infer = check,
          .kernels = {{"columns", always, tile, launchColumns}}};
}

} // namespace vx::ops
