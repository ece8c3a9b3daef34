// A table of valid calls. From each, main.cpp derives calls with one bad argument, going by the
// types of the function's parameters.
#pragma once

#include "World.h"

#include <cstring>
#include <utility>
#include <vector>

enum class Kind { Pointer, Number, Other };

struct Argument {
  Kind kind;
  size_t size;
  alignas(8) char bytes[64];
};

using Arguments = std::vector<Argument>;

struct Call {
  const char *name;
  Arguments (*makeArguments)(World &);
  int (*invoke)(const Arguments &);
};

std::vector<Call> runtimeCalls();
std::vector<Call> driverCalls();

/// An argument for which no value is wrong, or whose wrong value no library could notice, such as
/// the length of an array.
template <class T> struct Kept {
  T value;
};
template <class T> Kept<T> keep(T value) { return {value}; }

/// The cast lets one object serve both APIs, and one scratch buffer every result.
template <class Parameter, class T> Argument makeArgument(T given) {
  const Parameter value = (Parameter)given;
  const bool isNumber = std::is_integral_v<Parameter> || std::is_enum_v<Parameter>;
  Argument argument{isNumber ? Kind::Number : Kind::Other, sizeof value, {}};
  if (std::is_pointer_v<Parameter> && !std::is_null_pointer_v<T>)
    argument.kind = Kind::Pointer;
  std::memcpy(argument.bytes, &value, sizeof value);
  return argument;
}

template <class Parameter, class T> Argument makeArgument(Kept<T> kept) {
  Argument argument = makeArgument<Parameter>(kept.value);
  argument.kind = Kind::Other;
  return argument;
}

template <class Result, class... Parameters, class... Given>
Arguments argumentsFor(Result (*)(Parameters...), Given... given) {
  return {makeArgument<Parameters>(given)...};
}

template <class Result, class... Parameters>
int invokeWith(Result (*function)(Parameters...), const Arguments &arguments) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return function(*reinterpret_cast<const Parameters *>(arguments[kIndex].bytes)...);
  }(std::index_sequence_for<Parameters...>());
}

/// The arguments may use `w`, a World of the case's own.
#define CALL(name, ...) CALL_AS(#name, name, __VA_ARGS__)
#define CALL_AS(name, function, ...)                                                               \
  Call {                                                                                           \
    name, [](World &w) { return argumentsFor(function __VA_OPT__(, ) __VA_ARGS__); },              \
        [](const Arguments &arguments) { return invokeWith(function, arguments); }                 \
  }
