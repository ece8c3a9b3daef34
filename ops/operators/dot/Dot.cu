#include "Dot.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Reduction.cuh>

namespace vx::ops {
namespace {

template <class T> struct SumOfProducts {
  using State = T;

  Elements a, b, out;
  bool conjugateA;

  __device__ T identity() const { return 0; }
  __device__ T term(const Offsets<2> &offsets, uint32_t) const {
    return conjugateIf(conjugateA, a.load<T>(offsets[0])) * b.load<T>(offsets[1]);
  }
  __device__ T combine(T x, T y) const { return x + y; }
  __device__ void finish(const Offsets<2> &, T total) const { out.store(0, total); }
};

void describeOutput(Dot &op) {
  requireDType("a", op.a.dtype, kNumbers);
  requireRank("a", op.a, 1, 1);
  requireSameDType("b", op.b.dtype, "a", op.a.dtype);
  requireShape("b", op.b, op.a.shape);
  op.out = Tensor(op.a.dtype, {});
}

Tiling tile(const Dot &op) { return tileReduction(rowsOf(1, op.a, op.b)); }

void launchStrided(const Dot &op, const Launch &launch) {
  withWideType(op.a.dtype, [&]<class T>(T) {
    const SumOfProducts<T> reducer = {op.a, op.b, op.out, op.conjugateA};
    launchReduction(launch, rowsOf(1, op.a, op.b), reducer);
  });
}

} // namespace

VXOPS_DEFINE(Dot) {
  return {.name = "dot",
          .summary = "out = the sum of a[i] * b[i]",
          .parameters = {input("a", &Dot::a), input("b", &Dot::b),
                         output("out", &Dot::out).writtenLast(),
                         attribute("conjugate_a", &Dot::conjugateA)},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
