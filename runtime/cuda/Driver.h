// The driver API is a second face of the runtime API: the same contexts, memory, streams and
// kernels. It differs in wanting cuInit and a current context first, and in having no last error.
#pragma once

#include "runtime/cuda/Runtime.h"

#include <cuda.h>

namespace vx::cuda {

enum class Needs { Nothing, Initialization, Context };

CUresult runDriverCall(cudaError_t (*invoke)(void *body), void *body, Needs needs);

/// Runs the body of a driver function. It returns a runtime function's result, or throws.
template <class Body> CUresult driverApi(Body body, Needs needs = Needs::Context) {
  return runDriverCall([](void *erased) { return (*static_cast<Body *>(erased))(); }, &body, needs);
}

/// The runtime API's form of a value, or of a pointer to a structure that begins as that API's
/// does.
template <class To, class From> To alike(const From &value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return value;
  } else {
    if constexpr (std::is_pointer_v<From> && requires(To to) { sizeof(*value) + sizeof(*to); })
      static_assert(sizeof(*value) >= sizeof(std::remove_pointer_t<To>));
    return __builtin_bit_cast(To, value);
  }
}

/// A driver function that is a runtime function with other names.
template <class... Parameters, class... Arguments>
CUresult forward(cudaError_t (*function)(Parameters...), const Arguments &...arguments) {
  return driverApi([&] { return function(alike<Parameters>(arguments)...); });
}

/// A driver function whose body takes a Call.
template <class Body> CUresult driverCall(Body body, Needs needs = Needs::Context) {
  return driverApi([&] { return api(body); }, needs);
}

/// The same two for functions that work without a current context. This `body` takes a BareCall.
template <class... Parameters, class... Arguments>
CUresult forwardWithoutContext(cudaError_t (*function)(Parameters...),
                               const Arguments &...arguments) {
  return driverApi([&] { return function(alike<Parameters>(arguments)...); },
                   Needs::Initialization);
}

template <class Body> CUresult managementCall(Body body, Needs needs = Needs::Initialization) {
  return driverApi([&] { return bareApi(body); }, needs);
}

/// The runtime API's enum for one of the driver API's, whose value may be anything.
template <class To, class From> To convertEnum(const From &value) {
  return __builtin_bit_cast(To, value);
}

inline cudaArray_t runtimeArray(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

cudaChannelFormatDesc channelFormat(CUarray_format format, unsigned channels);
Copy makeCopy(Context &context, const CUDA_MEMCPY3D &copy);
WordOperations makeBatch(Context &context, const CUDA_BATCH_MEM_OP_NODE_PARAMS &params);

inline void *pointerTo(CUdeviceptr address) { return reinterpret_cast<void *>(address); }

} // namespace vx::cuda
