// Where vxcc's own files are. Everything is found from the running program, so the build folder and
// a package work alike wherever they are moved.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace vx {

class Installation {
public:
  explicit Installation(const char *argv0);

  /// A path below the root, such as "lib/vxcc/start.o".
  std::string file(llvm::StringRef name) const;
  /// One of LLVM's programs, such as "clang++".
  std::string tool(llvm::StringRef name) const;

  std::string prelude() const { return file("lib/vxcc/prelude.h"); }
  std::string clangPlugin() const { return file("lib/vxcc/clang-plugin.so"); }
  std::string cudaIncludeDirectory() const { return file("cuda/include"); }
  std::string ccclDirectory() const { return file("deps/cccl/include"); }
  std::string cudaLibraryDirectory() const { return file("cuda/lib64"); }

private:
  std::string root;
  std::string llvmRoot;
};

} // namespace vx
