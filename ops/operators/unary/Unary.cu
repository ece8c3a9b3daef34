// One kernel for each type serves all functions. All lanes take the same case of its switch.

#include "Unary.h"

#include <vxops/Definition.h>
#include <vxops/Elementwise.cuh>
#include <vxops/Math.cuh>

namespace vx::ops {
namespace {

using Function = Unary::Function;

constexpr FunctionRow kFunctions[] = {
#define VXOPS_FUNCTION VXOPS_FUNCTION_ROW
#define VXOPS_PREDICATE VXOPS_PREDICATE_ROW
#include "UnaryFunctions.def"
};

struct Apply {
  Function function;

  template <class T> __device__ T operator()(T x) const {
    switch (function) {
#define VXOPS_FUNCTION VXOPS_FUNCTION_CASE
#include "UnaryFunctions.def"
    }
    return 0;
  }
};

void describeOutput(Unary &op) {
  const FunctionRow &row = kFunctions[static_cast<int>(op.function)];
  requireDType("x", op.x.dtype, row.dtypes);
  op.y = Tensor(row.isPredicate ? DType::Bool : op.x.dtype, op.x.shape);
}

Tiling tile(const Unary &op) { return tileElements(op.y.elements()); }

void launchStrided(const Unary &op, const Launch &launch) {
  const bool flipsOneBit = op.function == Function::BitwiseNot && op.x.dtype == DType::Bool;
  const Apply apply = {flipsOneBit ? Function::LogicalNot : op.function};
  withComputeType(op.x.dtype, [&]<class T>(T) { launchElementwise<T>(launch, apply, op.y, op.x); });
}

} // namespace

VXOPS_DEFINE(Unary) {
  return {.name = "unary",
          .summary = "y = function(x), element by element",
          .parameters = {choice("function", &Unary::function, namesOf(kFunctions)),
                         input("x", &Unary::x), output("y", &Unary::y).inPlace()},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
