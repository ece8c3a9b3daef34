// What -E shows of a CUDA file.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace vx {

/// Like nvcc's, the output is the device pass's text. But ccache takes it for all that decides the
/// object, so it ends with the headers that only the host pass reads, and a digest of that pass.
llvm::Error joinPreprocessed(const std::string &device, const std::string &host,
                             const std::string &output);

} // namespace vx
