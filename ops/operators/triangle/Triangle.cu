#include "Triangle.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

using Rest = Triangle::Rest;

/// The last is a tensor in name only, whose offset is an element's column minus its row.
enum TensorNumber { kOut, kX, kMirror, kDistance, kTensors };

struct Shape {
  Rest rest;
  bool isUpper;
  bool hasUnitDiagonal;
  int64_t diagonal;
};

template <class T>
__global__ void triangle(const __grid_constant__ Layout<kTensors> layout, Elements x, Elements out,
                         Shape shape) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<kTensors> at = layout.offsetsOf(element);
    const int64_t distance = at[kDistance];
    const bool isInside = shape.isUpper ? distance >= shape.diagonal : distance <= shape.diagonal;
    if (!isInside && shape.rest == Rest::Unchanged)
      continue;
    T value = 0;
    if (isInside || shape.rest != Rest::Zero)
      value = conjugateIf(!isInside && shape.rest == Rest::Hermitian,
                          x.load<T>(isInside ? at[kX] : at[kMirror]));
    if (distance == 0 && shape.rest == Rest::Hermitian)
      value = realPart(value);
    out.store(at[kOut], distance == 0 && shape.hasUnitDiagonal ? T(1) : value);
  }
}

void check(Triangle &op) {
  requireRank("x", op.x, 2, kMaxRank);
  requireSameDType("out", op.out.dtype, "x", op.x.dtype);
  requireShape("out", op.out, op.x.shape);
  if (op.rest == Rest::Zero || op.rest == Rest::Unchanged)
    return;
  if (op.x.shape[op.x.rank() - 2] != op.x.shape[op.x.rank() - 1])
    refuse("x", "has shape " + toString(op.x.shape) + ", but only a square can be mirrored");
  if (op.diagonal != 0)
    refuse("diagonal", "must be 0 for a triangle that is mirrored");
}

Tiling tile(const Triangle &op) { return tileElements(op.out.elements()); }

void launchStrided(const Triangle &op, const Launch &launch) {
  const int rows = op.x.rank() - 2;
  const int columns = rows + 1;
  const Tensor distance(nullptr, DType::Int64, {op.x.shape[rows], op.x.shape[columns]}, {-1, 1});
  const auto layout = layoutOf(op.out, op.x, op.x.transposed(rows, columns), distance);
  const Shape shape = {op.rest, op.upper, op.unitDiagonal, op.diagonal};
  withWideType(op.x.dtype, [&]<class T>(T) { launch(triangle<T>, layout, op.x, op.out, shape); });
}

} // namespace

VXOPS_DEFINE(Triangle) {
  using Op = Triangle;
  return {.name = "triangle",
          .summary = "out = a triangle of x, with the rest zero, unchanged or mirrored",
          .parameters = {choice("rest", &Op::rest, {"zero", "unchanged", "symmetric", "hermitian"}),
                         input("x", &Op::x), updated("out", &Op::out).inPlace(),
                         attribute("upper", &Op::upper), attribute("diagonal", &Op::diagonal),
                         attribute("unit_diagonal", &Op::unitDiagonal)},
          .infer = check,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
