// What a program calls when libvortex.so cannot serve it: functions that fail as they do on a
// machine without a device.
#pragma once

namespace vx::loader {

/// Keeps the first reason given, which the first stand-in to fail prints.
[[gnu::format(printf, 1, 2)]] void setProblem(const char *format, ...);

void *standInFor(const char *name);

} // namespace vx::loader
