// The cache's entry for an image that a program has had compiled as it ran.
#pragma once

#include "driver/Invocation.h"

namespace vx {

/// Where the image of these inputs is or would be, or "" if there is no cache.
llvm::Expected<std::string> cachedImagePath(const Invocation &invocation, const Arguments &inputs);

/// Copies the entry to `output`, and tells whether it was there and whole.
bool takeCachedImage(const std::string &entry, const std::string &output);

/// A failure only costs the next run its time.
void cacheImage(const std::string &image, const std::string &entry);

} // namespace vx
