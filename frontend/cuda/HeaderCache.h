// Precompiled copies of the headers that every CUDA file starts with.
#pragma once

#include "frontend/cuda/CompileCommands.h"

#include <map>

namespace vx {

/// The flags that include the prelude, and the headers of --precompile, as source.
Arguments preludeIncludeFlags(const CompileSetup &setup);

/// For each side, a precompiled prelude that suits these options, built if need be. A side is left
/// out if there can be none, which only costs time. Scratch files' paths start with `stem`.
std::map<Side, std::string> findPrecompiledPreludes(const CompileSetup &setup,
                                                    llvm::ArrayRef<Side> sides,
                                                    const std::string &stem);

} // namespace vx
