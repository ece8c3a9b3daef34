#include "driver/Workspace.h"

#include "support/tool/Files.h"
#include "support/tool/Process.h"
#include "support/tool/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vx {

namespace fs = llvm::sys::fs;

Workspace::~Workspace() {
  if (!temporary.empty())
    std::ignore = fs::remove_directories(temporary);
}

llvm::Error Workspace::open(const Options &options) {
  if (options.keepsFiles) {
    directory = options.keepDirectory.empty() ? "." : options.keepDirectory;
    if (const std::error_code code = fs::create_directories(directory))
      return failure("cannot create '" + directory + "': " + code.message());
    directory = directoryForTools(directory);
    return llvm::Error::success();
  }

  if (llvm::Error error = createTemporaryDirectory("vxcc").moveInto(temporary))
    return error;
  removeOnSignal(temporary);
  directory = directoryForTools(temporary);
  return llvm::Error::success();
}

std::string Workspace::reserveStem(llvm::StringRef source) {
  const std::string base = llvm::sys::path::stem(source).str();
  std::string stem = base;
  for (unsigned number = 2; !stems.insert(stem).second; ++number)
    stem = base + "-" + std::to_string(number);
  return joinPath(directory, stem);
}

} // namespace vx
