#include "Reduce.h"

#include "Reducers.cuh"

#include <vxops/Definition.h>
#include <vxops/Reduction.cuh>

namespace vx::ops {
namespace {

using Function = Reduce::Function;

enum class Result { Same, Widened, Bool, Position };

struct Traits {
  const char *name;
  DTypeSet dtypes;
  Result result;
};

/// By Function.
constexpr Traits kFunctions[] = {
    {"sum", kAllDTypes, Result::Widened},
    {"prod", kAllDTypes, Result::Widened},
    {"mean", kFloats | kComplexes, Result::Same},
    {"any", kAllDTypes, Result::Bool},
    {"all", kAllDTypes, Result::Bool},
    {"max", DType::Bool | kReals, Result::Same},
    {"min", DType::Bool | kReals, Result::Same},
    {"argmax", DType::Bool | kReals, Result::Position},
    {"argmin", DType::Bool | kReals, Result::Position},
    {"argmax_abs", kFloats | kComplexes, Result::Position},
    {"argmin_abs", kFloats | kComplexes, Result::Position},
    {"norm1", kFloats, Result::Same},
    {"norm2", kFloats, Result::Same},
    {"hypot", kFloats, Result::Same},
};
static_assert(std::size(kFunctions) == static_cast<int>(Function::Hypot) + 1);

const Traits &traitsOf(const Reduce &op) { return kFunctions[static_cast<int>(op.function)]; }

bool seeksExtreme(const Reduce &op) {
  return op.function >= Function::Max && op.function <= Function::ArgMinAbs;
}

bool isNorm2(const Reduce &op) {
  return op.function == Function::Norm2 || op.function == Function::Hypot;
}

DType resultDType(const Reduce &op) {
  switch (traitsOf(op).result) {
  case Result::Same:
    return op.x.dtype;
  case Result::Widened:
    return (kFloats | kComplexes).contains(op.x.dtype) ? op.x.dtype : DType::Int64;
  case Result::Bool:
    return DType::Bool;
  case Result::Position:
    return DType::Int64;
  }
}

/// A bit for each axis that is reduced.
unsigned axesOf(const Reduce &op) {
  unsigned axes = 0;
  for (const int64_t axis : op.axes) {
    const unsigned bit = 1U << requireAxis("axes", axis, op.x.rank());
    if (axes & bit)
      refuse("axes", "is " + toString(op.axes) + ", which names an axis twice");
    axes |= bit;
  }
  return axes ? axes : ~0U;
}

void describeOutput(Reduce &op) {
  requireDType("x", op.x.dtype, traitsOf(op).dtypes);
  const unsigned axes = axesOf(op);
  Dims shape;
  for (int axis = 0; axis < op.x.rank(); ++axis) {
    const bool isReduced = axes >> axis & 1;
    if (isReduced && op.x.shape[axis] == 0 && seeksExtreme(op))
      refuse("x", "has shape " + toString(op.x.shape) + ", and an empty axis has no extreme");
    if (!isReduced || op.keepAxes)
      shape.append(isReduced ? 1 : op.x.shape[axis]);
  }
  op.y = Tensor(resultDType(op), shape);
}

Rows<2> reducedRows(const Reduce &op) {
  const unsigned axes = axesOf(op);
  Tensor y(op.y.data, op.y.dtype, {}, {});
  for (int axis = 0, own = 0; axis < op.x.rank(); ++axis) {
    const bool isReduced = axes >> axis & 1;
    y.shape.append(isReduced ? 1 : op.y.shape[own]);
    y.strides.append(isReduced ? 0 : op.y.strides[own]);
    own += !isReduced || op.keepAxes;
  }
  return rowsOf(axes, op.x, y);
}

Tiling tile(const Reduce &op) { return tileReduction(reducedRows(op)); }

void launchFold(const Reduce &op, const Launch &launch) {
  const Rows<2> rows = reducedRows(op);
  withWideType(op.x.dtype, [&]<class T>(T) {
    launchReduction<1>(launch, rows, Accumulation<T>{op.function, op.x, op.y, rows.inner.count()});
  });
}

void launchExtreme(const Reduce &op, const Launch &launch) {
  const Function function = op.function;
  const bool wantsLargest =
      function == Function::Max || function == Function::ArgMax || function == Function::ArgMaxAbs;
  const bool wantsPosition = traitsOf(op).result == Result::Position;
  const bool usesMagnitude = function == Function::ArgMaxAbs || function == Function::ArgMinAbs;
  withWideType(op.x.dtype, [&]<class T>(T) {
    launchReduction<1>(launch, reducedRows(op),
                       Extreme<T>{op.x, op.y, wantsLargest, wantsPosition, usesMagnitude});
  });
}

void launchNorm2(const Reduce &op, const Launch &launch) {
  launchReduction<1>(launch, reducedRows(op), Norm2{op.x, op.y, op.function == Function::Norm2});
}

} // namespace

VXOPS_DEFINE(Reduce) {
  return {.name = "reduce",
          .summary = "y = function of x's elements along the axes",
          .parameters = {choice("function", &Reduce::function, namesOf(kFunctions)),
                         input("x", &Reduce::x), output("y", &Reduce::y),
                         attribute("axes", &Reduce::axes),
                         attribute("keep_axes", &Reduce::keepAxes)},
          .infer = describeOutput,
          .kernels = {{"extreme", seeksExtreme, tile, launchExtreme},
                      {"norm", isNorm2, tile, launchNorm2},
                      {"fold", always, tile, launchFold}}};
}

} // namespace vx::ops
