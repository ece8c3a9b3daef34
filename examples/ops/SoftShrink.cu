#include "SoftShrink.h"

#include <vxops/Definition.h>
#include <vxops/Layout.cuh>

using namespace vx::ops;

namespace {

__device__ float shrink(float x, float threshold) {
  return fabsf(x) <= threshold ? 0 : x - copysignf(threshold, x);
}

__global__ void shrinkContiguous(const float *x, float *y, uint32_t count, float threshold) {
  for (const uint32_t element : threadElements(count))
    y[element] = shrink(x[element], threshold);
}

__global__ void shrinkStrided(const float *x, float *y, Layout<2> layout, float threshold) {
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<2> offsets = layout.offsetsOf(element);
    y[offsets[0]] = shrink(x[offsets[1]], threshold);
  }
}

void describeOutput(SoftShrink &op) {
  requireDType("x", op.x.dtype, DType::Float32);
  if (!(op.threshold >= 0))
    refuse("threshold", "must be 0 or more");
  op.y = Tensor(op.x.dtype, op.x.shape);
}

bool isContiguous(const SoftShrink &op) { return op.x.isContiguous() && op.y.isContiguous(); }

Tiling tile(const SoftShrink &op) { return tileElements(op.y.elements()); }

void launchContiguous(const SoftShrink &op, const Launch &launch) {
  launch(shrinkContiguous, op.x.as<float>(), op.y.as<float>(), op.y.elements(), op.threshold);
}

void launchStrided(const SoftShrink &op, const Launch &launch) {
  launch(shrinkStrided, op.x.as<float>(), op.y.as<float>(), layoutOf(op.y, op.x), op.threshold);
}

} // namespace

VXOPS_DEFINE(SoftShrink) {
  return {.name = "softshrink",
          .summary = "y = x moved towards zero by the threshold",
          .parameters = {input("x", &SoftShrink::x), output("y", &SoftShrink::y).inPlace(),
                         attribute("threshold", &SoftShrink::threshold)},
          .infer = describeOutput,
          .kernels = {{"contiguous", isContiguous, tile, launchContiguous},
                      {"strided", always, tile, launchStrided}}};
}
