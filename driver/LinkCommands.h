// The command lines that link device code and host code.
#pragma once

#include "driver/Invocation.h"
#include "support/tool/Process.h"

namespace vx {

/// Links a device object with the start-up code. `roots` is a file of flags for what to keep.
Command imageLinkCommand(const Invocation &invocation, const std::string &object,
                         const std::string &roots, const std::string &output);

/// Links a program or a shared library from objects, libraries and flags, and the runtime.
/// Without an `output`, the command is for another driver to complete.
Command hostLinkCommand(const Invocation &invocation, llvm::ArrayRef<Input> inputs,
                        const std::string &output);

/// The flag through which the host linker finds the runtime under CUDA's names.
std::string cudaLibraryFlag(const Installation &installation);

} // namespace vx
