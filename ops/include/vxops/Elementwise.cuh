// The kernel of an operator that computes each element from the same element of its operands.
#pragma once

#include "vxops/Elements.cuh"
#include "vxops/Layout.cuh"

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

/// A row of the table of an operator that has several functions.
struct FunctionRow {
  const char *name;
  DTypeSet dtypes;
  bool isPredicate; ///< Its result is bool, and not of the operands' dtype.
};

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
