// An operator with no kernel of its own: the runtime clears memory, and Copy does the rest.

#include "Fill.h"

#include "ops/operators/copy/Copy.h"

#include <vxops/Definition.h>

#include <cmath>

namespace vx::ops {
namespace {

void check(Fill &op) { requireRank("value", op.value.tensor, 0, 0); }

bool isZeroBits(double part) { return part == 0 && !std::signbit(part); }

bool clearsOneRange(const Fill &op) {
  return op.out.isContiguous() && !op.value.isTensor() && isZeroBits(op.value.number.real) &&
         isZeroBits(op.value.number.imaginary);
}

Tiling noTiling(const Fill &) { return {}; }

void clear(const Fill &op, const Launch &launch) {
  const size_t bytes = op.out.elements() * sizeOf(op.out.dtype);
  requireSuccess(cudaMemsetAsync(op.out.data, 0, bytes, launch.stream));
}

void copy(const Fill &op, const Launch &launch) {
  requireSuccess(run(Copy{op.value, op.out}, launch.stream));
}

} // namespace

VXOPS_DEFINE(Fill) {
  return {
      .name = "fill",
      .summary = "Sets every element of out to value",
      .parameters = {operand("value", &Fill::value), updated("out", &Fill::out).inPlace()},
      .infer = check,
      .kernels = {{"clear", clearsOneRange, noTiling, clear}, {"copy", always, noTiling, copy}}};
}

} // namespace vx::ops
