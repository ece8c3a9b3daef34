#include "support/CacheDirectory.h"

#include <cstdlib>
#include <filesystem>
#include <unistd.h>

namespace vx {
namespace {

std::filesystem::path chosenDirectory() {
  if (const char *chosen = std::getenv("VXCC_CACHE_DIR"))
    return chosen;
  if (const char *caches = std::getenv("XDG_CACHE_HOME"); caches != nullptr && *caches != 0)
    return std::filesystem::path(caches) / "vxcc";
  if (const char *home = std::getenv("HOME"); home != nullptr && *home != 0)
    return std::filesystem::path(home) / ".cache/vxcc";
  return {};
}

} // namespace

std::string cacheDirectory() {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(chosenDirectory(), error);
  if (!error)
    std::filesystem::create_directories(path, error);
  return !error && access(path.c_str(), W_OK) == 0 ? path.string() : "";
}

} // namespace vx
