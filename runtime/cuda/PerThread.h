// The second entry point of each function that can use the default stream. Code compiled with
// --default-stream per-thread calls that one (see vxcc/api_defines.h).
#pragma once

#include "runtime/cuda/Runtime.h"

namespace vx::cuda {

template <class Function, class... Arguments>
auto callWithOwnStream(Function function, Arguments... arguments) {
  ThreadState *thread = currentThread();
  if (!thread)
    return function(arguments...);
  const bool previous = std::exchange(thread->defaultsToOwnStream, true);
  const auto result = function(arguments...);
  thread->defaultsToOwnStream = previous;
  return result;
}

} // namespace vx::cuda

/// Defines NAME_ptsz, with NAME's own parameters, as the one instance of a template.
#define VX_PER_THREAD_ENTRY(name)                                                                  \
  template <class Result, class... Parameters>                                                     \
  [[gnu::visibility("default")]] Result name##PerThread(Parameters...) asm(#name "_ptsz");         \
  template <class Result, class... Parameters> Result name##PerThread(Parameters... arguments) {   \
    return vx::cuda::callWithOwnStream(name, arguments...);                                        \
  }                                                                                                \
  [[gnu::used]] static constexpr decltype(&name) name##Instance = name##PerThread
