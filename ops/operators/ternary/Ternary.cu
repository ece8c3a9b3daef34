// For float32 in runs, each function has its own kernel. Otherwise one kernel for each type serves
// all functions, and all lanes take the same case of its switch.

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

template <class T>
__device__ __forceinline__ T evaluate(Function function, T a, T b, T c, T alpha) {
  switch (function) {
#define VXOPS_FUNCTION VXOPS_FUNCTION_CASE
#include "TernaryFunctions.def"
  }
  return 0;
}

template <class T> struct Apply {
  Function function;
  Source<T> alpha;

  __device__ T operator()(T a, T b, T c) const { return evaluate(function, a, b, c, alpha[0]); }
};

template <Function kFunction> struct ApplyOne {
  float alpha;

  __device__ float operator()(float a, float b, float c) const {
    return evaluate(kFunction, a, b, c, alpha);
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

Runs<4> operandRuns(const Ternary &op) {
  return runsOf(op.out, op.a.tensor, op.b.tensor, op.c.tensor);
}

bool hasRuns(const Ternary &op) { return operandRuns(op).exist(); }

bool hasFloatRuns(const Ternary &op) {
  return op.out.dtype == DType::Float32 && !op.alpha.isTensor() && hasRuns(op);
}

Tiling tileRuns(const Ternary &op) { return operandRuns(op).tiling(); }
Tiling tileStrided(const Ternary &op) { return tileElements(op.out.elements()); }

void launchFloatRuns(const Ternary &op, const Launch &launch) {
  constexpr DType kFloat = DType::Float32;
  withConstant<kFunctions, kFloat>(op.function, [&](auto constant) {
    constexpr Function kFunction = constant;
    constexpr DType kA = kFunction == Function::Where ? DType::Bool : kFloat;
    const ApplyOne<kFunction> apply = {valueOf<float>(op.alpha.number)};
    launchInRunsOf<float, kFloat, kA, kFloat, kFloat>(launch, apply, op.out, op.a, op.b, op.c);
  });
}

void launchRuns(const Ternary &op, const Launch &launch) {
  withComputeType(op.out.dtype, [&]<class T>(T) {
    launchInRuns<T>(launch, Apply<T>{op.function, op.alpha}, op.out, op.a, op.b, op.c);
  });
}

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
          .kernels = {{"float_runs", hasFloatRuns, tileRuns, launchFloatRuns},
                      {"runs", hasRuns, tileRuns, launchRuns},
                      {"strided", always, tileStrided, launchStrided}}};
}

} // namespace vx::ops
