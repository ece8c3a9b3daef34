// The kernels of an operator that computes each element from the same element of its operands: one
// for any strides, and a much cheaper one for tensors that have runs.
#pragma once

#include "vxops/Runs.cuh"

#include <utility>

namespace vx::ops {
namespace detail {

template <class T, int N> struct Sources {
  Source<T> each[N];
};

template <class T, class Function, int... kOperands>
__global__ void mapElements(const __grid_constant__ Layout<1 + sizeof...(kOperands)> layout,
                            Elements out, Sources<T, sizeof...(kOperands)> sources,
                            Function function) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const auto offsets = layout.offsetsOf(element);
    out.store(offsets[0], function(sources.each[kOperands][offsets[1 + kOperands]]...));
  }
}

template <class T, class Function, int... kOperands>
constexpr auto mapKernel(std::integer_sequence<int, kOperands...>) {
  return mapElements<T, Function, kOperands...>;
}

template <class T, class Function, DType kOut, DType... kDTypes, int... kOperands>
__device__ __forceinline__ void mapRun(const Runs<1 + sizeof...(kDTypes)> &runs, Elements out,
                                       const Source<T> *sources, const Function &function,
                                       std::integer_sequence<int, kOperands...>) {
  runs.withRun([&](const auto &run) {
    const auto store = [&](int64_t at, T value) {
      out.knowing(kOut).store(run.start[0] + at, value);
    };
    const auto map = [&](const RunSource<T, kDTypes> &...operands) {
      // The two usual cases get loops that do not ask which operands move.
      int64_t done = 0;
      if ((runs.moves(1 + kOperands) && ...)) {
        done = run.forWholeWarps(
            [&](int64_t at) { store(at, function(operands.template get<true>(at)...)); });
      } else if (((runs.moves(1 + kOperands) == (kOperands == 0)) && ...)) {
        done = run.forWholeWarps(
            [&](int64_t at) { store(at, function(operands.template get<kOperands == 0>(at)...)); });
      }
      run.forEachFrom(done, [&](int64_t at) { store(at, function(operands[at]...)); });
    };
    map({sources[kOperands], run.start[1 + kOperands], runs.moves(1 + kOperands)}...);
  });
}

template <class T, class Function, DType kOut, DType... kDTypes>
__global__ void mapRuns(const __grid_constant__ Runs<1 + sizeof...(kDTypes)> runs, Elements out,
                        Sources<T, sizeof...(kDTypes)> sources, Function function) {
  mapRun<T, Function, kOut, kDTypes...>(runs, out, sources.each, function,
                                        std::make_integer_sequence<int, sizeof...(kDTypes)>());
}

template <class> inline constexpr DType kAnyDType = DType::None;

} // namespace detail

/// Sets each element of `out` to function(operands...), computed in T. The tiling must come from
/// tileElements.
template <class T, class Function, class... Operands>
void launchElementwise(const Launch &launch, const Function &function, const Tensor &out,
                       const Operands &...operands) {
  constexpr int kCount = sizeof...(Operands);
  launch(detail::mapKernel<T, Function>(std::make_integer_sequence<int, kCount>()),
         layoutOf(out, Operand(operands).tensor...), out, {{Source<T>(operands)...}}, function);
}

/// The same for tensors whose runs exist, with the tiling of those. The kernel is compiled for the
/// given dtypes of `out` and of each operand that is a tensor; None stands for any.
template <class T, DType kOut, DType... kDTypes, class Function, class... Operands>
void launchInRunsOf(const Launch &launch, const Function &function, const Tensor &out,
                    const Operands &...operands) {
  launch(detail::mapRuns<T, Function, kOut, kDTypes...>, runsOf(out, Operand(operands).tensor...),
         out, {{Source<T>(operands)...}}, function);
}

/// The same for any dtypes.
template <class T, class Function, class... Operands>
void launchInRuns(const Launch &launch, const Function &function, const Tensor &out,
                  const Operands &...operands) {
  launchInRunsOf<T, DType::None, detail::kAnyDType<Operands>...>(launch, function, out,
                                                                 operands...);
}

/// A row of the table of an operator that has several functions.
struct FunctionRow {
  const char *name;
  DTypeSet dtypes;
  bool isPredicate; ///< Its result is bool, and not of the operands' dtype.
};

/// Calls `action` with the function as a std::integral_constant, which gives each function of the
/// table that takes kDType a small kernel of its own.
template <const auto &kTable, DType kDType, class Function, class Action>
void withConstant(Function function, Action action) {
  const auto offer = [&]<size_t kRow>(std::index_sequence<kRow>) {
    if constexpr (kTable[kRow].dtypes.contains(kDType))
      if (function == static_cast<Function>(kRow))
        action(std::integral_constant<Function, static_cast<Function>(kRow)>());
  };
  [&]<size_t... kRows>(std::index_sequence<kRows...>) {
    (offer(std::index_sequence<kRows>()), ...);
  }(std::make_index_sequence<std::size(kTable)>());
}

} // namespace vx::ops

/// For such an operator's table file: a FunctionRow, and the function's case in a switch whose
/// result has type T.
#define VXOPS_FUNCTION_ROW(enumerator, name, dtypes, value) {name, dtypes, false},
#define VXOPS_PREDICATE_ROW(enumerator, name, dtypes, value) {name, dtypes, true},
#define VXOPS_FUNCTION_CASE(enumerator, name, dtypes, value)                                       \
  case Function::enumerator:                                                                       \
    if constexpr ((dtypes).contains(kDTypeOf<T>))                                                  \
      return T(value);                                                                             \
    break;
