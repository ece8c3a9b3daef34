// NVIDIA's headers reach the include path in many ways: a Makefile's -I, CPATH, links in
// /usr/local/include, a distribution's package in /usr/include. Mixed with ours they give baffling
// errors, or programs that want NVIDIA's driver. Those folders may hold other headers too, so they
// stay on the path, and an overlay maps each NVIDIA header in them to a file that does not exist.
// A build then behaves as on a machine with no toolkit.

#include "frontend/cuda/ForeignToolkit.h"

#include "support/tool/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <cstdlib>

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

constexpr StringRef kTelltaleHeader = "cuda_runtime_api.h";
constexpr const char *kPathVariables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

/// How the names of NVIDIA's libraries, and of their headers, begin.
constexpr StringRef kLibraryPrefixes[] = {
    "cublas",   "cudnn",    "cufft",  "cufile", "culibos",    "cupti",  "curand",
    "cusolver", "cusparse", "nccl",   "npp",    "nvJitLink",  "nvblas", "nvidia-ml",
    "nvjpeg",   "nvml",     "nvperf", "nvrtc",  "nvToolsExt", "nvtx",   "nvvm"};

/// The same for the toolkit's other headers, beyond those that vxcc has a twin of.
constexpr StringRef kHeaderPrefixes[] = {"cooperative_groups",
                                         "crt",
                                         "cuda_",
                                         "cudaEGL",
                                         "cudaGL",
                                         "cudaProfiler",
                                         "cudaTypedefs",
                                         "cudaVDPAU",
                                         "host_config",
                                         "library_types",
                                         "math_",
                                         "device_",
                                         "sm_",
                                         "surface_",
                                         "texture_"};

bool hasPrefix(StringRef name, llvm::ArrayRef<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool holdsNvidiaHeaders(StringRef directory) {
  return fs::exists(joinPath(directory, kTelltaleHeader)) &&
         fs::exists(joinPath(directory, "crt/host_runtime.h"));
}

std::string realDirectoryOf(const std::string &path) {
  return llvm::sys::path::parent_path(realPath(path)).str();
}

void hide(const std::string &path, llvm::vfs::YAMLVFSWriter &overlay) {
  if (!fs::is_directory(path))
    return overlay.addFileMapping(path, "/nonexistent");
  for (const std::string &entry : listDirectory(path))
    hide(entry, overlay);
}

} // namespace

Arguments findToolkitDirectories(const SourceOptions &options) {
  Arguments candidates = options.includeDirectories;
  for (const char *variable : kPathVariables)
    if (const char *list = std::getenv(variable))
      for (const StringRef directory : llvm::split(list, ':'))
        candidates.push_back(directory.str());
  append(candidates, {"/usr/local/include", "/usr/include"});

  Arguments directories;
  for (const std::string &candidate : candidates) {
    llvm::SmallString<128> directory(candidate);
    std::ignore = fs::make_absolute(directory);
    llvm::sys::path::remove_dots(directory, /*remove_dot_dot=*/true);
    if (holdsNvidiaHeaders(directory) && !llvm::is_contained(directories, directory.str()))
      directories.push_back(directory.str().str());
  }
  return directories;
}

llvm::Error writeToolkitOverlay(const Installation &installation, const Arguments &directories,
                                const std::string &overlay) {
  llvm::vfs::YAMLVFSWriter writer;
  for (const std::string &directory : directories) {
    const std::string toolkit = realDirectoryOf(joinPath(directory, kTelltaleHeader));
    for (const std::string &entry : listDirectory(directory)) {
      const StringRef name = llvm::sys::path::filename(entry);
      const bool hasNvidiaName = hasPrefix(name, kLibraryPrefixes) ||
                                 hasPrefix(name, kHeaderPrefixes) ||
                                 fs::exists(joinPath(installation.cudaIncludeDirectory(), name));
      if (hasNvidiaName && realDirectoryOf(entry) == toolkit)
        hide(entry, writer);
    }
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  writer.write(stream);
  return writeFile(overlay, text);
}

bool isNvidiaLibrary(StringRef name) { return hasPrefix(name, kLibraryPrefixes); }

} // namespace vx
