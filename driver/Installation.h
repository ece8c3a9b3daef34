// Where vxcc's own files are. Everything is found from the running program, so the build folder and
// a package work alike wherever they are moved.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace vx {

/// The CUDA release and the GPU that vxcc presents to programs and to build systems.
inline constexpr llvm::StringLiteral kCudaMajor = "12";
inline constexpr llvm::StringLiteral kCudaMinor = "8";
inline constexpr llvm::StringLiteral kCudaBuild = "0";
inline constexpr unsigned kComputeCapability = 80;

class Installation {
public:
  explicit Installation(const char *argv0);

  /// A path below the root, such as "lib/vxcc/start.o".
  std::string file(llvm::StringRef name) const;
  /// One of LLVM's programs, such as "clang++".
  std::string tool(llvm::StringRef name) const;

  std::string prelude() const { return file("lib/vxcc/prelude.h"); }
  std::string cudaIncludeDirectory() const { return file("cuda/include"); }
  std::string ccclDirectory() const { return file("deps/cccl/include"); }
  std::string cudaLibraryDirectory() const { return file("cuda/lib64"); }

private:
  std::string root;
  std::string llvmRoot;
};

} // namespace vx
