// For float32 in runs, each function has its own kernel. Otherwise one kernel for each type serves
// all functions, and all lanes take the same case of its switch.

#include "Binary.h"

#include <vxops/Definition.h>
#include <vxops/Elementwise.cuh>
#include <vxops/Math.cuh>

namespace vx::ops {
namespace {

using Function = Binary::Function;

constexpr FunctionRow kFunctions[] = {
#define VXOPS_FUNCTION VXOPS_FUNCTION_ROW
#define VXOPS_PREDICATE VXOPS_PREDICATE_ROW
#include "BinaryFunctions.def"
};

template <class T> __device__ T truncatedQuotient(T a, T b) { return trunc(a / b); }
template <class T> __device__ T truncatedRemainder(T a, T b) { return fmod(a, b); }

// C++ leaves the division undefined for these two divisors.
__device__ int64_t truncatedQuotient(int64_t a, int64_t b) {
  return b == 0 || b == -1 ? static_cast<uint64_t>(a) * b : a / b;
}
__device__ int64_t truncatedRemainder(int64_t a, int64_t b) {
  return b == 0 || b == -1 ? 0 : a % b;
}

/// True if rounding the quotient down differs from rounding it towards zero.
template <class T> __device__ bool roundsDown(T remainder, T b) {
  return remainder != 0 && (remainder < 0) != (b < 0);
}

template <class T> __device__ T flooredRemainder(T a, T b) {
  const T remainder = truncatedRemainder(a, b);
  return roundsDown(remainder, b) ? remainder + b : remainder;
}

/// As Python's //. floor(a / b) would be wrong where the division rounds up to an integer.
template <class T> __device__ T flooredQuotient(T a, T b) {
  const T remainder = truncatedRemainder(a, b);
  if constexpr (std::is_integral_v<T>) {
    return truncatedQuotient(a, b) - roundsDown(remainder, b);
  } else {
    const T quotient = rint((a - remainder) / b) - roundsDown(remainder, b);
    return b == 0 ? a / b : copysign(quotient, a / b);
  }
}

template <class T> __device__ T power(T base, T exponent) { return pow(base, exponent); }

__device__ int64_t power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1)
    return 0;
  uint64_t result = 1;
  uint64_t square = base;
  for (uint64_t bits = exponent; bits != 0; bits /= 2, square *= square)
    result *= bits % 2 ? square : 1;
  return result;
}

template <class T> __device__ __forceinline__ T evaluate(Function function, T a, T b, T alpha) {
  switch (function) {
#define VXOPS_FUNCTION VXOPS_FUNCTION_CASE
#include "BinaryFunctions.def"
  }
  return 0;
}

template <class T> struct Apply {
  Function function;
  Source<T> alpha;

  __device__ T operator()(T a, T b) const { return evaluate(function, a, b, alpha[0]); }
};

template <Function kFunction> struct ApplyOne {
  float alpha;

  __device__ float operator()(float a, float b) const { return evaluate(kFunction, a, b, alpha); }
};

void describeOutput(Binary &op) {
  const FunctionRow &row = kFunctions[static_cast<int>(op.function)];
  op.out = requireAlike({{"a", op.a}, {"b", op.b}}, row.dtypes);
  requireSingleValue("alpha", op.alpha, op.out.dtype);
  if (row.isPredicate)
    op.out.dtype = DType::Bool;
}

DType operandsDType(const Binary &op) { return (op.a.isTensor() ? op.a : op.b).tensor.dtype; }

Runs<3> operandRuns(const Binary &op) { return runsOf(op.out, op.a.tensor, op.b.tensor); }

bool hasRuns(const Binary &op) { return operandRuns(op).exist(); }

bool hasFloatRuns(const Binary &op) {
  return operandsDType(op) == DType::Float32 && !op.alpha.isTensor() && hasRuns(op);
}

Tiling tileRuns(const Binary &op) { return operandRuns(op).tiling(); }
Tiling tileStrided(const Binary &op) { return tileElements(op.out.elements()); }

void launchFloatRuns(const Binary &op, const Launch &launch) {
  constexpr DType kFloat = DType::Float32;
  withConstant<kFunctions, kFloat>(op.function, [&](auto constant) {
    constexpr Function kFunction = constant;
    constexpr DType kOut = kFunctions[int(kFunction)].isPredicate ? DType::Bool : kFloat;
    const ApplyOne<kFunction> apply = {valueOf<float>(op.alpha.number)};
    launchInRunsOf<float, kOut, kFloat, kFloat>(launch, apply, op.out, op.a, op.b);
  });
}

void launchRuns(const Binary &op, const Launch &launch) {
  withComputeType(operandsDType(op), [&]<class T>(T) {
    launchInRuns<T>(launch, Apply<T>{op.function, op.alpha}, op.out, op.a, op.b);
  });
}

void launchStrided(const Binary &op, const Launch &launch) {
  withComputeType(operandsDType(op), [&]<class T>(T) {
    launchElementwise<T>(launch, Apply<T>{op.function, op.alpha}, op.out, op.a, op.b);
  });
}

} // namespace

VXOPS_DEFINE(Binary) {
  return {.name = "binary",
          .summary = "out = function(a, b), element by element",
          .parameters = {choice("function", &Binary::function, namesOf(kFunctions)),
                         operand("a", &Binary::a), operand("b", &Binary::b),
                         output("out", &Binary::out).inPlace(), operand("alpha", &Binary::alpha)},
          .infer = describeOutput,
          .kernels = {{"float_runs", hasFloatRuns, tileRuns, launchFloatRuns},
                      {"runs", hasRuns, tileRuns, launchRuns},
                      {"strided", always, tileStrided, launchStrided}}};
}

} // namespace vx::ops
