// The words of a command line.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace vx {

using Arguments = std::vector<std::string>;

inline void append(Arguments &list, llvm::ArrayRef<std::string> more) {
  list.insert(list.end(), more.begin(), more.end());
}

} // namespace vx
