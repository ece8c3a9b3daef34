// From rustc's bitcode to a module for the one door: a whole program in NVVM IR.
#pragma once

#include "frontend/rust/vxrustc/RustOptions.h"

namespace vx::rust {

struct KernelModuleJob {
  /// The user's crate.
  std::string input;
  /// The unoptimised crates that it may use, and then Rust's own. Each needs only those after it.
  Arguments crates;
  Arguments standardCrates;
  /// Objects and archives, which may hold relocatable CUDA code.
  Arguments cudaFiles;
  std::string imageSymbol;
  std::string output;
  /// The file that Signatures.h describes.
  std::string signatures;
  bool describesVariables = false; ///< The debug information keeps more than lines.
};

llvm::Error makeKernelModule(const RustOptions &options, const KernelModuleJob &job);

} // namespace vx::rust
