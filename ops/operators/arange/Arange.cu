#include "Arange.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

template <class T>
__global__ void arange(Source<T> start, Source<T> step, Elements out, int64_t stride,
                       uint32_t count) {
#pragma unroll 1
  for (const uint32_t element : threadElements(count))
    out.store(element * stride, start[0] + element * step[0]);
}

void check(Arange &op) {
  requireDType("out", op.out.dtype, kReals);
  requireRank("out", op.out, 1, 1);
  requireSingleValue("start", op.start, op.out.dtype);
  requireSingleValue("step", op.step, op.out.dtype);
}

Tiling tile(const Arange &op) { return tileElements(op.out.elements()); }

void launchStrided(const Arange &op, const Launch &launch) {
  if (kFloats.contains(op.out.dtype))
    launch(arange<double>, op.start, op.step, op.out, op.out.strides[0], op.out.elements());
  else
    launch(arange<int64_t>, op.start, op.step, op.out, op.out.strides[0], op.out.elements());
}

} // namespace

VXOPS_DEFINE(Arange) {
  return {.name = "arange",
          .summary = "out[i] = start + i * step",
          .parameters = {operand("start", &Arange::start), operand("step", &Arange::step),
                         updated("out", &Arange::out)},
          .infer = check,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
