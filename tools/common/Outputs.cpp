#include "tools/common/Outputs.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vx::tools {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char *kStandardOutput = "-";

/// A file is replaced by renaming another, which must not happen to a link.
std::string resolve(const std::string &path) {
  if (isStandardOutput(path))
    return kStandardOutput;
  if (std::string target = realPath(path); !target.empty())
    return target;
  llvm::SmallString<128> absolute(path);
  std::ignore = fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute);
  return absolute.str().str();
}

std::error_code probeWriting(const std::string &target) {
  if (fs::is_directory(target))
    return std::make_error_code(std::errc::is_a_directory);
  if (isSpecialFile(target))
    return fs::access(target, fs::AccessMode::Write);
  const llvm::StringRef directory = llvm::sys::path::parent_path(target);
  return fs::access(directory + "/.", fs::AccessMode::Write);
}

} // namespace

bool isStandardOutput(const std::string &path) {
  return path == kStandardOutput || path == "/dev/stdout";
}

llvm::Error checkOutputs(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<std::string> command) {
  llvm::StringSet<> targets;
  for (const std::string &path : paths) {
    if (path.empty())
      continue;
    const std::string target = resolve(path);
    if (!targets.insert(target).second && target != "/dev/null")
      return failure("'" + path + "' is named for two outputs");
    if (target == kStandardOutput)
      continue;

    const auto isTarget = [&](const std::string &word) { return fs::equivalent(word, target); };
    if (fs::is_regular_file(target) && llvm::any_of(command, isTarget))
      return failure("will not overwrite '" + path + "', which the command uses");
    if (const std::error_code code = probeWriting(target))
      return failure("cannot write '" + path + "': " + code.message());
  }
  return llvm::Error::success();
}

llvm::Error writeOutput(const std::string &path, llvm::StringRef contents) {
  return writeFile(resolve(path), contents);
}

} // namespace vx::tools
