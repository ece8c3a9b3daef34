#include "support/tool/Installation.h"

#include "support/tool/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

namespace vx {

Installation::Installation(const char *argv0) {
  static int anchor = 0;
  const std::string program = llvm::sys::fs::getMainExecutable(argv0, &anchor);
  root = llvm::sys::path::parent_path(llvm::sys::path::parent_path(program));
  const char *chosenLlvm = std::getenv("VXCC_LLVM_ROOT");
  llvmRoot = chosenLlvm && *chosenLlvm ? chosenLlvm : file("lib/llvm");
}

std::string Installation::file(llvm::StringRef name) const { return joinPath(root, name); }

std::string Installation::tool(llvm::StringRef name) const {
  return joinPath(llvmRoot, "bin/" + name);
}

} // namespace vx
