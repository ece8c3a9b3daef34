// Programs for CUDA 12 use three templates that CCCL 3 has dropped.
#pragma once
#pragma GCC system_header

#include_next <thrust/functional.h>

#if THRUST_MAJOR_VERSION >= 3
THRUST_NAMESPACE_BEGIN

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

template <class T = void> struct identity : unary_function<T, T> {
  _CCCL_HOST_DEVICE constexpr const T &operator()(const T &value) const { return value; }
};

template <> struct identity<void> {
  template <class T> _CCCL_HOST_DEVICE constexpr T &&operator()(T &&value) const {
    return static_cast<T &&>(value);
  }
};

THRUST_NAMESPACE_END
#endif
