#include "support/Messages.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include <cxxabi.h>

namespace vx {
namespace {

using MallocedText = std::unique_ptr<char, decltype(&std::free)>;

std::string formatList(const char *format, va_list arguments) {
  char *text = nullptr;
  const int length = vasprintf(&text, format, arguments);
  if (length < 0)
    return {};
  const MallocedText owner(text, std::free);
  return {text, static_cast<size_t>(length)};
}

} // namespace

std::string formatText(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = formatList(format, arguments);
  va_end(arguments);
  return text;
}

void reportError(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::fprintf(stderr, "vortex: error: %s\n", formatList(format, arguments).c_str());
  va_end(arguments);
}

void reportWarning(const char *text) { std::fprintf(stderr, "vortex: warning: %s\n", text); }

bool isLogging() {
  static const bool logging = [] {
    const char *setting = std::getenv("VORTEX_LOG");
    return setting && *setting && std::string_view(setting) != "0";
  }();
  return logging;
}

void logLine(const char *format, ...) {
  if (!isLogging())
    return;
  va_list arguments;
  va_start(arguments, format);
  std::fprintf(stderr, "[VXDRV] %s\n", formatList(format, arguments).c_str());
  va_end(arguments);
}

std::string demangle(const std::string &name) {
  // Without the prefix, a kernel named "f" would be read as the type float.
  if (!name.starts_with("_Z"))
    return name;
  const MallocedText text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

} // namespace vx
