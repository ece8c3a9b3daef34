// The parts from which the names of the cache's entries are made.
#pragma once

#include "support/tool/Arguments.h"

namespace vx {

/// 16 hexadecimal digits that stand for the strings.
std::string digest(const Arguments &parts);

/// A file's size and time, or "" if there is no such file.
std::string describeVersion(const std::string &file);

} // namespace vx
