// All that decides what Clang reads for the prelude, apart from its flags.
#pragma once

#include "support/tool/Arguments.h"

#include "llvm/ADT/StringRef.h"

namespace vx {

struct PreludeSources {
  Arguments headers;
  /// Where Clang looks for headers, whether or not the folders exist.
  Arguments searchFolders;
  /// The folders that hold GCC's versions, of which Clang takes the newest one's headers.
  Arguments gccFolders;

  /// From the make rule of a run with -MD, and what it printed with -v.
  static PreludeSources ofRun(const std::string &ruleFile, llvm::StringRef log);

  static PreludeSources parse(llvm::StringRef text);
  std::string format() const;

  /// A digest that changes when a header does, or when Clang would now find another in its place.
  std::string stamp() const;
};

} // namespace vx
