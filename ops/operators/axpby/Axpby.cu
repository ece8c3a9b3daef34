#include "Axpby.h"

#include <vxops/Definition.h>
#include <vxops/Elementwise.cuh>

namespace vx::ops {
namespace {

template <class T> struct Apply {
  Source<T> alpha, beta;
  bool conjugateX, conjugateY;

  __device__ T operator()(T x, T y) const {
    return weightedSum(alpha[0], conjugateIf(conjugateX, x), beta[0], conjugateIf(conjugateY, y));
  }
};

void describeOutput(Axpby &op) {
  op.out = requireAlike({{"x", op.x}, {"y", op.y}}, kFloats | kComplexes);
  requireSingleValue("alpha", op.alpha, op.out.dtype);
  requireSingleValue("beta", op.beta, op.out.dtype);
}

Tiling tile(const Axpby &op) { return tileElements(op.out.elements()); }

void launchStrided(const Axpby &op, const Launch &launch) {
  withFloatOrComplexType(op.out.dtype, [&]<class T>(T) {
    const Apply<T> apply = {op.alpha, op.beta, op.conjugateX, op.conjugateY};
    launchElementwise<T>(launch, apply, op.out, op.x, op.y);
  });
}

} // namespace

VXOPS_DEFINE(Axpby) {
  return {.name = "axpby",
          .summary = "out = alpha * x + beta * y, where a weight of zero drops its term",
          .parameters = {operand("x", &Axpby::x), operand("y", &Axpby::y),
                         output("out", &Axpby::out).inPlace(), operand("alpha", &Axpby::alpha),
                         operand("beta", &Axpby::beta),
                         attribute("conjugate_x", &Axpby::conjugateX),
                         attribute("conjugate_y", &Axpby::conjugateY)},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
