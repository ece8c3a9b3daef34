#include "support/tool/Files.h"

#include "support/tool/Report.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>

namespace vx {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeInPlace(const std::string &path, llvm::StringRef contents) {
  std::error_code code;
  llvm::raw_fd_ostream out(path, code);
  if (code)
    return code;
  out << contents;
  if (path == "-")
    out.flush();
  else
    out.close();
  code = out.error();
  out.clear_error();
  return code;
}

// LLVM's own way to do this takes each % of the path for a digit to choose, and maps the file,
// which makes a full disk a crash.
std::error_code replaceFile(const std::string &path, llvm::StringRef contents) {
  const std::string temporary =
      joinPath(llvm::sys::path::parent_path(path),
               "vxcc-" + llvm::Twine(llvm::sys::Process::getProcessId()) + "-" +
                   llvm::Twine(llvm::sys::Process::GetRandomNumber()) + ".tmp");
  llvm::sys::RemoveFileOnSignal(temporary);
  std::error_code code = writeInPlace(temporary, contents);
  if (!code)
    code = fs::rename(temporary, path);
  if (code)
    std::ignore = fs::remove(temporary);
  llvm::sys::DontRemoveFileOnSignal(temporary);
  return code;
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return failure("cannot read '" + path + "': " + buffer.getError().message());
  return std::move(*buffer);
}

llvm::Error writeFile(const std::string &path, llvm::StringRef contents) {
  const bool isInPlace = path == "-" || isSpecialFile(path);
  if (const std::error_code code =
          isInPlace ? writeInPlace(path, contents) : replaceFile(path, contents))
    return failure("cannot write '" + path + "': " + code.message());
  return llvm::Error::success();
}

bool isSpecialFile(const std::string &path) {
  return fs::exists(path) && !fs::is_regular_file(path);
}

llvm::Expected<std::string> createTemporaryDirectory(llvm::StringRef prefix) {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::string path = joinPath(parent, prefix + "-XXXXXX");
  if (!mkdtemp(path.data()))
    return failure("cannot create the temporary folder '" + path +
                   "': " + llvm::errnoAsErrorCode().message());
  return path;
}

std::string directoryForTools(llvm::StringRef directory) {
  // It stays open, and the programs that we start inherit it.
  const int descriptor = directory.contains('%') ? open(directory.str().c_str(), O_PATH) : -1;
  return descriptor < 0 ? directory.str() : "/proc/self/fd/" + std::to_string(descriptor);
}

std::string outputForTools(llvm::StringRef path) {
  const llvm::StringRef directory = llvm::sys::path::parent_path(path);
  return directoryForTools(directory) + path.drop_front(directory.size()).str();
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
