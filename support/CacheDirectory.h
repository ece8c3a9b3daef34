// The one folder in which every part of vxcc keeps what it can make again.
#pragma once

#include <string>

namespace vx {

/// Empty if the cache is turned off or cannot be written.
std::string cacheDirectory();

} // namespace vx
