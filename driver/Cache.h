// The user's cache folder, and the parts from which its entries' names are made.
#pragma once

#include "driver/Options.h"

namespace vx {

/// Empty if the cache is turned off or cannot be written.
std::string cacheDirectory();

/// 16 hexadecimal digits that stand for the strings.
std::string digest(const Arguments &parts);

/// A file's size and time, or "" if there is no such file.
std::string describeVersion(const std::string &file);

} // namespace vx
