#include "driver/ForeignLibraries.h"

#include "support/tool/Files.h"

namespace vx {
namespace {

using llvm::StringRef;

/// Those of NVIDIA's libraries that Vortex has its own version of. Each also has static names.
constexpr StringRef kOwnLibraries[] = {"cublas", "cublasLt", "cufft", "curand"};

} // namespace

bool holdsCudaRuntime(const std::string &directory) {
  return !findLibrary(directory, "cudart").empty() || !findLibrary(directory, "cuda").empty();
}

std::string findStandIn(const Invocation &invocation, StringRef name) {
  for (const std::string &directory : invocation.options.libraryDirectories) {
    std::string file = findLibrary(directory, name);
    if (!file.empty() && !holdsCudaRuntime(directory))
      return file;
  }
  if (llvm::is_contained(kOwnLibraries, name.split("_static").first))
    return findLibrary(invocation.installation.cudaLibraryDirectory(), name);
  return "";
}

} // namespace vx
