#include "support/tool/CacheKeys.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace vx {

namespace fs = llvm::sys::fs;

std::string digest(const Arguments &parts) {
  const std::string text = llvm::join(parts, llvm::StringRef("\0", 1));
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, /*Width=*/16);
}

std::string describeVersion(const std::string &file) {
  fs::file_status status;
  if (fs::status(file, status))
    return "";
  return std::to_string(status.getSize()) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

// LLVM prunes only files whose names start like this.
std::string prunablePath(const std::string &directory, const Arguments &key) {
  return directory + "/llvmcache-" + digest(key);
}

void pruneCache(const std::string &directory) {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.MaxSizeBytes = uint64_t{1} << 30;
  llvm::pruneCache(directory, policy);
}

} // namespace vx
