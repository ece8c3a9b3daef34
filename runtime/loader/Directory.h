// The one symbol that libvortex.a looks up in libvortex.so. To look up each function by itself
// would add a twentieth to a short program's time.
#pragma once

namespace vx::loader {

/// Goes up when an exported function changes its parameters or its meaning, so that programs built
/// before are told to be built again. Adding a function does not change it.
inline constexpr unsigned kInterfaceVersion = 1;

struct Directory {
  unsigned version; ///< Stays first in every release.
  /// In strcmp's order. Each name ends with a NUL, and an empty name ends the list.
  const char *names;
  void (*const *functions)();
};

} // namespace vx::loader

extern "C" [[gnu::visibility("default")]] const vx::loader::Directory __vxDirectory;
