// How the covers for NVIDIA's libraries turn what they throw into one of that library's statuses.
#pragma once

#include "ops/framework/Arguments.h"

#include <cstdio>

namespace vx::ops {

/// A refusal for which a library has a status of its own.
template <class Result> struct Failure : Refusal {
  Result result;
};

template <class Result>
[[noreturn]] void refuseWith(Result result, const char *name, const std::string &problem) {
  throw Failure<Result>{{Code::InvalidArgument, "'" + (name + ("' " + problem))}, result};
}

/// A library's statuses for the other refusals. Its status for success is 0.
template <class Result> struct Results {
  Result invalidArgument, unsupported, outOfMemory, deviceError;

  /// Runs `action`, and prints why if it fails.
  template <class Action> Result of(const char *routine, Action action) const {
    Results chosen = *this;
    const Status status = statusOf(routine, [&] {
      try {
        action();
      } catch (const Failure<Result> &failure) {
        chosen.invalidArgument = failure.result;
        throw;
      }
    });
    return chosen.of(status);
  }

  Result of(const Status &status) const {
    if (status.ok())
      return {};
    std::fprintf(stderr, "vortex: error: %s\n", status.message.c_str());
    if (status.code == Code::DeviceError)
      return deviceError;
    if (status.code == Code::OutOfMemory)
      return outOfMemory;
    return status.code == Code::Unsupported ? unsupported : invalidArgument;
  }
};

inline void requireAtLeast(const char *name, int64_t value, int64_t least,
                           Code code = Code::InvalidArgument) {
  if (value < least)
    refuse(name, "is " + std::to_string(value) + ", but must be at least " + std::to_string(least),
           code);
}

inline void requireNonNull(const char *name, const void *pointer) {
  if (!pointer)
    refuse(name, "is a null pointer");
}

/// The problem of an enum that is out of range.
inline std::string noneOfItsValues(int64_t value) {
  return "is " + std::to_string(value) + ", which is none of its values";
}

/// What a library's GetProperty does, given the three parts of its version.
inline void getVersionPart(std::initializer_list<int> parts, int type, int *value) {
  if (static_cast<size_t>(type) >= parts.size())
    refuse("type", noneOfItsValues(type));
  requireNonNull("value", value);
  *value = parts.begin()[type];
}

} // namespace vx::ops
