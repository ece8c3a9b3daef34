#include "ByParts.cuh"

#include "../axpby/Axpby.h"

#include <algorithm>

namespace vx::ops::byParts {
namespace {

enum Part { kReal, kImaginary };

Tensor partOf(const Tensor &complex, Part part) {
  Tensor real = complex;
  real.dtype = realPartOf(complex.dtype);
  real.data = complex.as<char>() + part * sizeOf(real.dtype);
  for (int axis = 0; axis < real.rank(); ++axis)
    real.strides[axis] *= 2;
  return real;
}

/// In c's order, by rows or by columns.
Tensor productIn(void *memory, const Tensor &c) {
  if (c.strides[c.rank() - 2] != 1)
    return {memory, c.dtype, c.shape};
  return Tensor(memory, c.dtype, c.transposed(-2, -1).shape).transposed(-2, -1);
}

} // namespace

bool applies(const Gemm &op) {
  constexpr int64_t kLeastSide = 24;
  const int last = op.c.rank() - 1;
  const int64_t depth = op.a.shape[op.a.rank() - 1];
  return kComplexes.contains(op.c.dtype) &&
         std::min({op.c.shape[last - 1], op.c.shape[last], depth}) >= kLeastSide;
}

/// Each step tiles itself.
Tiling tile(const Gemm &op) {
  return {.grid = {}, .block = {}, .workspaceBytes = op.c.elements() * sizeOf(op.c.dtype)};
}

void launch(const Gemm &op, const Launch &launch) {
  const Tensor product = productIn(launch.workspace, op.c);
  for (const Part ofA : {kReal, kImaginary}) {
    for (const Part ofB : {kReal, kImaginary}) {
      const int minuses = (ofA && op.conjugateA) + (ofB && op.conjugateB) + (ofA && ofB);
      const Tensor sum = partOf(product, ofA == ofB ? kReal : kImaginary);
      const int sign = minuses % 2 ? -1 : 1;
      const int beta = ofA == kReal ? 0 : 1;
      requireSuccess(
          run(Gemm{partOf(op.a, ofA), partOf(op.b, ofB), sum, sign, beta}, launch.stream));
    }
  }
  requireSuccess(run(Axpby{op.alpha, product, op.beta, op.c, op.c}, launch.stream));
}

} // namespace vx::ops::byParts
