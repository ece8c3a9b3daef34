#pragma once

#include <filesystem>

#include <dlfcn.h>

namespace vx {

/// The folder of libvortex.so. It follows links, as the library may have been opened through one.
inline std::filesystem::path ownFolder() {
  static const char kAnchor = 0;
  Dl_info self{};
  std::error_code ignored;
  dladdr(&kAnchor, &self);
  return std::filesystem::canonical(self.dli_fname, ignored).parent_path();
}

} // namespace vx
