// An operator that the library has never heard of.

#include <vxops/Definition.h>
#include <vxops/Layout.cuh>

namespace vx::ops {

struct Affine {
  Tensor x;
  Tensor y;
  double slope = 1;
  int64_t offset = 0;

  static const Operator &definition();
};

namespace {

__global__ void affine(const float *x, float *y, float slope, float offset, Layout<2> layout) {
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<2> offsets = layout.offsetsOf(element);
    y[offsets[0]] = slope * x[offsets[1]] + offset;
  }
}

void describeOutput(Affine &op) { op.y = Tensor(DType::Float32, op.x.shape); }

Tiling tile(const Affine &op) { return tileElements(op.y.elements()); }

void launchAffine(const Affine &op, const Launch &launch) {
  launch(affine, op.x.as<float>(), op.y.as<float>(), op.slope, op.offset, layoutOf(op.y, op.x));
}

} // namespace

VXOPS_DEFINE(Affine) {
  return {.name = "affine",
          .summary = "y = slope * x + offset",
          .parameters = {input("x", &Affine::x), output("y", &Affine::y),
                         attribute("slope", &Affine::slope), attribute("offset", &Affine::offset)},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchAffine}}};
}

} // namespace vx::ops
