// The names and messages of the runtime API's errors.
#pragma once

#include <cuda_runtime_api.h>

namespace vx::cuda {

struct ErrorText {
  int code;
  const char *name;
  const char *message;
};

inline constexpr ErrorText kErrorTexts[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
#define VX_ERROR(number, name, driverName, message) {number, "cudaError" #name, message},
#define VX_RUNTIME_ERROR(number, name, message) {number, "cudaError" #name, message},
#include <vxcc/errors.def>
};

constexpr ErrorText textOf(int code) {
  for (const ErrorText &text : kErrorTexts)
    if (text.code == code)
      return text;
  return {code, "unrecognized error code", "unrecognized error code"};
}

} // namespace vx::cuda
