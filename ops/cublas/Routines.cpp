// The exported routines. Each hands its arguments to an implementation, and turns what that throws
// into a status.

#include "ops/cublas/Routines.h"

#include "ops/framework/Arguments.h"

namespace vx::blas {
namespace {

struct Routine {
  const char *name;

  template <class... Parameters>
  [[gnu::noinline]] cublasStatus_t operator()(void (*implementation)(Call &, Parameters...),
                                              cublasHandle_t handle,
                                              std::decay_t<Parameters>... arguments) const {
    if (!handle)
      return refuseNullHandle(name);
    return conclude(statusOf(name, [&] {
      Call call(*handle);
      implementation(call, arguments...);
    }));
  }

  /// A copy between host and device.
  template <class... Parameters>
  cublasStatus_t operator()(void (*implementation)(int64_t, Parameters...), int64_t size,
                            std::decay_t<Parameters>... arguments) const {
    const cublasStatus_t code =
        conclude(statusOf(name, [&] { implementation(size, arguments...); }));
    return code == CUBLAS_STATUS_EXECUTION_FAILED ? CUBLAS_STATUS_MAPPING_ERROR : code;
  }
};

} // namespace
} // namespace vx::blas

using namespace vx::blas;

#define __VX_BLAS(name, suffix, parameters, call)                                                  \
  cublasStatus_t name##suffix parameters { return Routine{#name #suffix} call; }
#define __VX_BLAS_V2(name, suffix, parameters, call)                                               \
  cublasStatus_t name##_v2##suffix parameters { return Routine{#name #suffix} call; }
#include <vxcc/cublas_routines.inc>
