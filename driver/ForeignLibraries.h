// Keeps the libraries of an NVIDIA toolkit that happens to be installed out of the link.
#pragma once

#include "driver/Invocation.h"

namespace vx {

/// True for a toolkit's library folder, be it NVIDIA's or ours.
bool holdsCudaRuntime(const std::string &directory);

/// The file of a library by that name that is the user's or else ours; "" if there is none.
std::string findStandIn(const Invocation &invocation, llvm::StringRef name);

} // namespace vx
