// Reading settings from the environment. A bad value is refused by name.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

namespace vx::environment {

/// Empty if it is not set.
inline std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] inline void refuse(const char *name, const std::string &wanted) {
  throw std::invalid_argument(std::string(name) + " is '" + std::string(variable(name)) +
                              "', but must be " + wanted);
}

/// An empty text stands for `fallback`.
inline std::optional<uint64_t> parseNumber(std::string_view text, uint64_t fallback) {
  if (text.empty())
    return fallback;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return number;
}

inline unsigned readNumber(const char *name, unsigned lowest, unsigned highest, unsigned fallback) {
  if (variable(name).empty())
    return fallback;
  const std::optional<uint64_t> number = parseNumber(variable(name), fallback);
  if (!number || *number < lowest || *number > highest)
    refuse(name, "a number from " + std::to_string(lowest) + " to " + std::to_string(highest));
  return *number;
}

} // namespace vx::environment
