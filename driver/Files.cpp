#include "driver/Files.h"

#include "driver/Report.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileOutputBuffer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace vx {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return failure("cannot read '" + path + "': " + buffer.getError().message());
  return std::move(*buffer);
}

llvm::Error writeFile(const std::string &path, llvm::StringRef contents) {
  auto explain = [&](llvm::Error error) {
    const std::error_code code = llvm::errorToErrorCode(std::move(error));
    return code ? failure("cannot write '" + path + "': " + code.message())
                : llvm::Error::success();
  };
  auto buffer = llvm::FileOutputBuffer::create(path, contents.size());
  if (!buffer)
    return explain(buffer.takeError());
  std::ranges::copy(contents, (*buffer)->getBufferStart());
  return explain((*buffer)->commit());
}

std::string joinPath(const llvm::Twine &directory, const llvm::Twine &name) {
  llvm::SmallString<128> path;
  llvm::sys::path::append(path, directory, name);
  return path.str().str();
}

std::vector<std::string> listDirectory(const std::string &directory) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    paths.push_back(entry->path());
  return paths;
}

std::string findLibrary(const std::string &directory, llvm::StringRef name) {
  const bool isFileName = name.consume_front(":");
  for (const char *suffix : {".so", ".a"}) {
    std::string path = joinPath(directory, isFileName ? name.str() : "lib" + name.str() + suffix);
    if (llvm::sys::fs::exists(path))
      return path;
  }
  return "";
}

bool isSystemHeader(llvm::StringRef path) {
  constexpr llvm::StringRef kFolders[] = {"/cuda/include/", "/lib/clang/", "/include/c++/",
                                          "/rustlib/src/",  "/vxcc/rust/", "/triton/language/"};
  auto isInside = [&](llvm::StringRef folder) { return path.contains(folder); };
  return path.starts_with("/rustc/") || std::ranges::any_of(kFolders, isInside);
}

std::string realPath(const llvm::Twine &path) {
  llvm::SmallString<128> result;
  return llvm::sys::fs::real_path(path, result) ? "" : result.str().str();
}

} // namespace vx
