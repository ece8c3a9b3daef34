// The second entry point of each function that can use the default stream. Code compiled with
// --default-stream per-thread calls that one (see vxcc/api_defines.h).
#pragma once

#include "runtime/cuda/Runtime.h"

namespace vx::cuda {

template <auto kFunction, class Result, class... Parameters>
Result callWithOwnStream(Parameters... arguments) {
  ThreadState *thread = currentThread();
  if (!thread)
    return kFunction(arguments...);
  const bool previous = std::exchange(thread->defaultsToOwnStream, true);
  const Result result = kFunction(arguments...);
  thread->defaultsToOwnStream = previous;
  return result;
}

} // namespace vx::cuda

/// Defines NAME_ptsz without spelling out NAME's parameters again. A template cannot be given a C
/// name, but an indirect function can stand for its instance.
#define VX_PER_THREAD_ENTRY(name)                                                                  \
  extern "C" {                                                                                     \
  [[gnu::used]] static decltype(&name) name##_resolve() {                                          \
    return vx::cuda::callWithOwnStream<name>;                                                      \
  }                                                                                                \
  [[gnu::visibility("default"), gnu::ifunc(#name "_resolve")]] decltype(name) name##_ptsz;         \
  }
