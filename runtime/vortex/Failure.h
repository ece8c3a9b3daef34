// Inside libvortex an error is an exception. It becomes a result at the edge of the API.
#pragma once

#include "runtime/common/Process.h"

#include <vortex_ext.h>

#include <exception>
#include <new>

namespace vx {

struct Failure {
  vx_result_t result;
};

inline void require(bool condition, vx_result_t otherwise = VX_ERR_INVALID_VALUE) {
  if (!condition)
    throw Failure{otherwise};
}

inline void check(vx_result_t result) { require(result == VX_SUCCESS, result); }

/// What a pointer parameter points to.
template <class T> T &required(T *pointer, vx_result_t ifNull = VX_ERR_INVALID_VALUE) {
  require(pointer != nullptr, ifNull);
  return *pointer;
}

/// The object that a handle stands for.
template <class T> T &objectOf(void *handle, vx_result_t ifNull = VX_ERR_INVALID_HANDLE) {
  return required(static_cast<T *>(handle), ifNull);
}

/// A struct whose first field gives its size.
template <class Info> Info &sizedInfo(Info *info) {
  require(required(info).struct_size >= sizeof(Info), VX_ERR_INVALID_INFO);
  return *info;
}

/// Runs the body of an API function or of a command.
template <class Body> vx_result_t guarded(Body &&body) {
  try {
    if (isDisowned())
      return VX_ERR_DEVICE_LOST;
    const CodeOwner owner(CodeOwner::Runtime);
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return VX_SUCCESS;
    } else {
      return body();
    }
  } catch (const Failure &failure) {
    return failure.result;
  } catch (const std::bad_alloc &) {
    return VX_ERR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception &) {
    return VX_ERR_INTERNAL;
  }
}

} // namespace vx
