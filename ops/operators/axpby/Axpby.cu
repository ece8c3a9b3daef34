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

/// The weights are tested once, outside the loop.
template <class T>
__global__ void axpbyContiguous(Source<T> alphaSource, const T *x, Source<T> betaSource, const T *y,
                                T *out, uint32_t count) {
  const T alpha = alphaSource[0];
  const T beta = betaSource[0];
  const auto assign = [&](auto valueAt) {
#pragma unroll 1
    for (const uint32_t element : threadElements(count))
      out[element] = valueAt(element);
  };
  if (alpha != 0 && beta != 0)
    return assign([&](uint32_t element) { return alpha * x[element] + beta * y[element]; });
  if (alpha == 0 && beta == 0)
    return assign([](uint32_t) { return T(0); });
  const T weight = alpha != 0 ? alpha : beta;
  const T *term = alpha != 0 ? x : y;
  assign([&](uint32_t element) { return weight * term[element]; });
}

void describeOutput(Axpby &op) {
  op.out = requireAlike({{"x", op.x}, {"y", op.y}}, kFloats | kComplexes);
  requireSingleValue("alpha", op.alpha, op.out.dtype);
  requireSingleValue("beta", op.beta, op.out.dtype);
}

bool isContiguousAndReal(const Axpby &op) {
  const auto isFlat = [&](const Tensor &tensor) {
    return tensor.isPresent() && tensor.shape == op.out.shape && tensor.isContiguous();
  };
  return (DType::Float32 | DType::Float64).contains(op.out.dtype) && isFlat(op.x.tensor) &&
         isFlat(op.y.tensor) && isFlat(op.out);
}

Tiling tile(const Axpby &op) { return tileElements(op.out.elements()); }

void launchContiguous(const Axpby &op, const Launch &launch) {
  withFloatType(op.out.dtype, [&]<class T>(T) {
    launch(axpbyContiguous<T>, op.alpha, op.x.tensor.as<T>(), op.beta, op.y.tensor.as<T>(),
           op.out.as<T>(), op.out.elements());
  });
}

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
          .kernels = {{"contiguous", isContiguousAndReal, tile, launchContiguous},
                      {"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
