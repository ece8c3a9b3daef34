// For float32 in runs, each function has its own kernel. Otherwise one kernel for each type serves
// all functions, and all lanes take the same case of its switch.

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

  template <class T> __device__ __forceinline__ T operator()(T x) const {
    switch (function) {
#define VXOPS_FUNCTION VXOPS_FUNCTION_CASE
#include "UnaryFunctions.def"
    }
    return 0;
  }
};

template <Function kFunction> struct ApplyOne {
  __device__ float operator()(float x) const { return Apply{kFunction}(x); }
};

void describeOutput(Unary &op) {
  const FunctionRow &row = kFunctions[static_cast<int>(op.function)];
  requireDType("x", op.x.dtype, row.dtypes);
  op.y = Tensor(row.isPredicate ? DType::Bool : op.x.dtype, op.x.shape);
}

Apply applyOf(const Unary &op) {
  const bool flipsOneBit = op.function == Function::BitwiseNot && op.x.dtype == DType::Bool;
  return {flipsOneBit ? Function::LogicalNot : op.function};
}

bool hasRuns(const Unary &op) { return runsOf(op.y, op.x).exist(); }
bool hasFloatRuns(const Unary &op) { return op.x.dtype == DType::Float32 && hasRuns(op); }

Tiling tileRuns(const Unary &op) { return runsOf(op.y, op.x).tiling(); }
Tiling tileStrided(const Unary &op) { return tileElements(op.y.elements()); }

void launchFloatRuns(const Unary &op, const Launch &launch) {
  constexpr DType kFloat = DType::Float32;
  withConstant<kFunctions, kFloat>(op.function, [&](auto constant) {
    constexpr Function kFunction = constant;
    constexpr DType kOut = kFunctions[int(kFunction)].isPredicate ? DType::Bool : kFloat;
    launchInRunsOf<float, kOut, kFloat>(launch, ApplyOne<kFunction>(), op.y, op.x);
  });
}

void launchRuns(const Unary &op, const Launch &launch) {
  withComputeType(op.x.dtype,
                  [&]<class T>(T) { launchInRuns<T>(launch, applyOf(op), op.y, op.x); });
}

void launchStrided(const Unary &op, const Launch &launch) {
  withComputeType(op.x.dtype,
                  [&]<class T>(T) { launchElementwise<T>(launch, applyOf(op), op.y, op.x); });
}

} // namespace

VXOPS_DEFINE(Unary) {
  return {.name = "unary",
          .summary = "y = function(x), element by element",
          .parameters = {choice("function", &Unary::function, namesOf(kFunctions)),
                         input("x", &Unary::x), output("y", &Unary::y).inPlace()},
          .infer = describeOutput,
          .kernels = {{"float_runs", hasFloatRuns, tileRuns, launchFloatRuns},
                      {"runs", hasRuns, tileRuns, launchRuns},
                      {"strided", always, tileStrided, launchStrided}}};
}

} // namespace vx::ops
