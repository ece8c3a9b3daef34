// The functions that are declared so that programs build, and that only refuse.

#include "runtime/cuda/Driver.h"
#include "support/Messages.h"

using namespace vx::cuda;

namespace {

cudaError_t refuse(const char *name, std::atomic_flag &hasSaidSo) {
  if (!hasSaidSo.test_and_set())
    vx::reportWarning(vx::formatText("%s is not supported", name).c_str());
  return bareApi([](BareCall &) { throw Error{cudaErrorNotSupported}; });
}

} // namespace

// Only a declaration may give default arguments.
#undef __VX_DEFAULT
#define __VX_DEFAULT(value)

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters bring their own.
#define VX_UNSUPPORTED(name, parameters)                                                           \
  cudaError_t name parameters {                                                                    \
    static std::atomic_flag hasSaidSo;                                                             \
    return refuse(#name, hasSaidSo);                                                               \
  }
#include <vxcc/unsupported_runtime.def>
#undef VX_UNSUPPORTED

#define VX_UNSUPPORTED(name, parameters)                                                           \
  CUresult name parameters {                                                                       \
    static std::atomic_flag hasSaidSo;                                                             \
    return driverApi([] { return refuse(#name, hasSaidSo); }, Needs::Nothing);                     \
  }
#include <vxcc/unsupported_driver.def>
// NOLINTEND(bugprone-macro-parentheses)
