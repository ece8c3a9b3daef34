// Keeps the headers of an NVIDIA toolkit that happens to be installed out of the build.
#pragma once

#include "frontend/cuda/SourceOptions.h"

#include "llvm/Support/Error.h"

namespace vx {

/// The folders on the include path that hold NVIDIA's headers.
Arguments findToolkitDirectories(const SourceOptions &options);

/// Writes an overlay for Clang's file system in which NVIDIA's headers there do not exist.
llvm::Error writeToolkitOverlay(const Installation &installation, const Arguments &directories,
                                const std::string &overlay);

/// True if -l`name` means one of NVIDIA's libraries, such as cuBLAS.
bool isNvidiaLibrary(llvm::StringRef name);

} // namespace vx
