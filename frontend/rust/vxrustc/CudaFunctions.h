// Lets Rust kernels call the `extern "C" __device__` functions of relocatable CUDA objects.
#pragma once

#include "driver/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace vx::rust {

/// Copies into the program what it calls in those objects and archives.
llvm::Error linkCudaFunctions(llvm::Module &program, const Arguments &files);

} // namespace vx::rust
