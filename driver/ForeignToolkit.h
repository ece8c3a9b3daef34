// Keeps an NVIDIA toolkit that happens to be installed out of the build.
#pragma once

#include "driver/Invocation.h"

namespace vx {

/// The folders on the include path that hold NVIDIA's headers.
Arguments findToolkitDirectories(const Options &options);

/// Writes an overlay for Clang's file system in which NVIDIA's headers there do not exist.
llvm::Error writeToolkitOverlay(const Installation &installation, const Arguments &directories,
                                const std::string &overlay);

/// True if -l`name` means one of NVIDIA's libraries, such as cuBLAS.
bool isNvidiaLibrary(llvm::StringRef name);

/// True for a toolkit's library folder, be it NVIDIA's or ours.
bool holdsCudaRuntime(const std::string &directory);

/// The file of a library by that name that is the user's or else ours; "" if there is none.
std::string findStandIn(const Invocation &invocation, llvm::StringRef name);

} // namespace vx
