// The worked example of an operator: inference, two kernels, and the rule that picks one. The
// kernels handle numbers as integers, so that every bit but the sign is kept.

#include "Conj.h"

#include <vxops/Definition.h>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

template <class Part> struct ComplexBits {
  Part real, imaginary;
};

template <class Part> __device__ ComplexBits<Part> conjugate(ComplexBits<Part> number) {
  constexpr Part kSign = Part{1} << (8 * sizeof(Part) - 1);
  return {number.real, number.imaginary ^ kSign};
}

template <class Bits> __global__ void conjContiguous(const Bits *x, Bits *y, uint32_t count) {
  for (const uint32_t element : threadElements(count))
    y[element] = conjugate(x[element]);
}

template <class Bits>
__global__ void conjStrided(const Bits *x, Bits *y, const __grid_constant__ Layout<2> layout) {
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<2> offsets = layout.offsetsOf(element);
    y[offsets[0]] = conjugate(x[offsets[1]]);
  }
}

/// Calls `action` with x and y as pointers to their bits.
template <class Action> void withBits(const Conj &op, Action action) {
  if (op.x.dtype == DType::Complex64)
    action(op.x.as<ComplexBits<uint32_t>>(), op.y.as<ComplexBits<uint32_t>>());
  else
    action(op.x.as<ComplexBits<uint64_t>>(), op.y.as<ComplexBits<uint64_t>>());
}

void describeOutput(Conj &op) {
  requireDType("x", op.x.dtype, kComplexes);
  op.y = Tensor(op.x.dtype, op.x.shape);
}

bool isContiguous(const Conj &op) { return op.x.isContiguous() && op.y.isContiguous(); }

Tiling tile(const Conj &op) { return tileElements(op.y.elements()); }

void launchContiguous(const Conj &op, const Launch &launch) {
  withBits(op, [&]<class Bits>(const Bits *x, Bits *y) {
    launch(conjContiguous<Bits>, x, y, op.y.elements());
  });
}

void launchStrided(const Conj &op, const Launch &launch) {
  withBits(op, [&]<class Bits>(const Bits *x, Bits *y) {
    launch(conjStrided<Bits>, x, y, layoutOf(op.y, op.x));
  });
}

} // namespace

VXOPS_DEFINE(Conj) {
  return {.name = "conj",
          .summary = "y = the complex conjugate of x",
          .parameters = {input("x", &Conj::x), output("y", &Conj::y).inPlace()},
          .infer = describeOutput,
          .kernels = {{"contiguous", isContiguous, tile, launchContiguous},
                      {"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
