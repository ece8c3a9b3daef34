// What vxcc's plug-in for Clang needs to give nvcc's dialect its meaning.
#pragma once

#include "../host_defines.h"

#include <initializer_list>
#include <stddef.h>

#ifndef __CUDACC_RTC__
#include <stdio.h>
#include <stdlib.h>

// On the host, this is the body of a __device__ call operator.
[[noreturn]] inline void __vx_device_function_on_host() {
  fputs("vortex: error: host code called a __device__ function\n", stderr);
  exit(1);
}
#endif

namespace __vx {

template <class _Type> struct __same {
  typedef _Type __type;
};

template <class _Pointer> using __pointee = __remove_pointer(_Pointer);

// Initialises an array whose length is not constant.
template <class _Element>
void __fill(_Element *__first, size_t __bytes,
            std::initializer_list<typename __same<_Element>::__type> __values) {
  for (size_t __index = 0; __index < __bytes / sizeof(_Element); ++__index)
    __first[__index] = __index < __values.size() ? __values.begin()[__index] : _Element();
}

// A void pointer, or a reference to one, that counts in bytes.
template <class _Held> struct __byte_pointer {
  typedef __remove_cvref(_Held) __pointer;
  _Held __held;

  __host__ __device__ __pointer operator+(ptrdiff_t __count) const {
    return (char *)__held + __count;
  }
  __host__ __device__ __pointer operator-(ptrdiff_t __count) const { return *this + -__count; }
  __host__ __device__ ptrdiff_t operator-(const volatile void *__other) const {
    return (char *)__held - (char *)__other;
  }
  __host__ __device__ __pointer operator+=(ptrdiff_t __count) const {
    return __held = *this + __count;
  }
  __host__ __device__ __pointer operator-=(ptrdiff_t __count) const { return *this += -__count; }
  __host__ __device__ __pointer operator++() const { return *this += 1; }
  __host__ __device__ __pointer operator++(int) const { return (char *)++*this - 1; }
  friend __host__ __device__ __pointer operator+(ptrdiff_t __count, __byte_pointer __start) {
    return __start + __count;
  }
};

template <class _Held> __host__ __device__ __byte_pointer<_Held> __in_bytes(_Held &&__pointer) {
  return {__pointer};
}

// The plug-in gives the type of each extended lambda a member whose size says what it is.
enum { __ordinary, __host_device_lambda, __device_lambda, __device_lambda_with_result_type };

template <class _Type, class = void> struct __closure {
  static constexpr int __kind = __ordinary;
};
template <class _Type>
struct __closure<_Type, decltype(void(sizeof(typename _Type::__vx_closure_kind)))> {
  static constexpr int __kind = sizeof(typename _Type::__vx_closure_kind);
};

} // namespace __vx

#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::__vx::__closure<__VA_ARGS__>::__kind == ::__vx::__host_device_lambda)
#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (::__vx::__closure<__VA_ARGS__>::__kind >= ::__vx::__device_lambda)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::__vx::__closure<__VA_ARGS__>::__kind == ::__vx::__device_lambda_with_result_type)
