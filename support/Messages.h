// The lines that the runtime writes to standard error.
#pragma once

#include <string>

namespace vx {

[[gnu::format(printf, 1, 2)]] std::string formatText(const char *format, ...);

/// Prints "vortex: error: " and the text, as one line.
[[gnu::format(printf, 1, 2)]] void reportError(const char *format, ...);

/// The same with "vortex: warning: ".
void reportWarning(const char *text);

/// Whether VORTEX_LOG asks for a log.
bool isLogging();

/// Prints "[VXDRV] " and the text, as one line, if isLogging().
[[gnu::format(printf, 1, 2)]] void logLine(const char *format, ...);

/// A C++ symbol as its author wrote it; any other name as it is.
std::string demangle(const std::string &name);

} // namespace vx
