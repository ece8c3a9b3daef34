// The names of the cache's entries, and the limit on their size.
#pragma once

#include "support/tool/Arguments.h"

namespace vx {

/// 16 hexadecimal digits that stand for the strings.
std::string digest(const Arguments &parts);

/// A file's size and time, or "" if there is no such file.
std::string describeVersion(const std::string &file);

/// The start of the path of an entry that pruneCache may remove.
std::string prunablePath(const std::string &directory, const Arguments &key);

/// Removes the entries least lately used, down to the cache's size.
void pruneCache(const std::string &directory);

} // namespace vx
