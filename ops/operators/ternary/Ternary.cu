// One kernel for each type serves all functions. All lanes take the same case of its switch.

#include "Ternary.h"

#include <vxops/Definition.h>
#include <vxops/Elementwise.cuh>
#include <vxops/Math.cuh>

namespace vx::ops {
namespace {

using Function = Ternary::Function;

constexpr FunctionRow kFunctions[] = {
#define VXOPS_FUNCTION VXOPS_FUNCTION_ROW
#include "TernaryFunctions.def"
};

template <class T> struct Apply {
  Function function;
  Source<T> parameter;

  __device__ T operator()(T a, T b, T c) const {
    const T alpha = parameter[0];
    switch (function) {
#define VXOPS_FUNCTION VXOPS_FUNCTION_CASE
#include "TernaryFunctions.def"
    }
    return 0;
  }
};

void describeOutput(Ternary &op) {
  const DTypeSet dtypes = kFunctions[static_cast<int>(op.function)].dtypes;
  if (op.function == Function::Where) {
    requireOperandOf("a", op.a, DType::Bool);
    const Tensor choices = requireAlike({{"b", op.b}, {"c", op.c}}, dtypes);
    op.out = Tensor(choices.dtype, requireBroadcast("a", op.a.tensor, choices.shape));
  } else {
    op.out = requireAlike({{"a", op.a}, {"b", op.b}, {"c", op.c}}, dtypes);
  }
  requireSingleValue("alpha", op.alpha, op.out.dtype);
}

Tiling tile(const Ternary &op) { return tileElements(op.out.elements()); }

void launchStrided(const Ternary &op, const Launch &launch) {
  withComputeType(op.out.dtype, [&]<class T>(T) {
    launchElementwise<T>(launch, Apply<T>{op.function, op.alpha}, op.out, op.a, op.b, op.c);
  });
}

} // namespace

VXOPS_DEFINE(Ternary) {
  return {.name = "ternary",
          .summary = "out = function(a, b, c), element by element",
          .parameters = {choice("function", &Ternary::function, namesOf(kFunctions)),
                         operand("a", &Ternary::a), operand("b", &Ternary::b),
                         operand("c", &Ternary::c), output("out", &Ternary::out).inPlace(),
                         operand("alpha", &Ternary::alpha)},
          .infer = describeOutput,
          .kernels = {{"strided", always, tile, launchStrided}}};
}

} // namespace vx::ops
