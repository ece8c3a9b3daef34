// Inside the CUDA runtime an error is an exception. It becomes a result at the edge of the API.
#pragma once

#include <cuda_runtime_api.h>
#include <vortex_ext.h>

#include <utility>

namespace vx::cuda {

struct Error {
  cudaError_t code;
  /// If this is the cause: a handle or an address that the context does not know. Another may.
  const void *unknown = nullptr;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition)
    throw Error{otherwise};
}

/// What a pointer parameter points to.
template <class T> T &required(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Stores a result through a pointer parameter that may be null.
template <class T, class Value> void reportIfAsked(T *pointer, const Value &value) {
  if (pointer)
    *pointer = value;
}

/// The value of an enum parameter, which the caller may have cast from any int.
template <class Enum> int numberOf(const Enum &value) { return __builtin_bit_cast(int, value); }

/// Requires that an enum parameter is one of the values from 0 to `last`.
template <class Enum>
void requireUpTo(const Enum &value, Enum last, cudaError_t otherwise = cudaErrorInvalidValue) {
  require(numberOf(value) >= 0 && numberOf(value) <= last, otherwise);
}

/// The value of a table's row, for a key that the caller has given.
template <class Key, class Value, size_t kRows>
Value lookUp(const std::pair<Key, Value> (&table)[kRows], Key key,
             cudaError_t ifAbsent = cudaErrorInvalidValue) {
  for (const auto &[candidate, value] : table)
    if (candidate == key)
      return value;
  throw Error{ifAbsent};
}

inline void requireOnly(unsigned long long flags, unsigned long long known) {
  require((flags & ~known) == 0);
}

int deviceCount();

inline void requireDevice(int ordinal) {
  require(ordinal >= 0 && ordinal < deviceCount(), cudaErrorInvalidDevice);
}

cudaError_t errorFor(vx_result_t result);
/// The sticky error for the device's fault; cudaSuccess if it has none.
cudaError_t faultOf(vx_device_h device);

inline void check(vx_result_t result) {
  if (result != VX_SUCCESS)
    throw Error{errorFor(result)};
}

} // namespace vx::cuda
