// The folder for intermediate files: a temporary one, or with --keep the user's.
#pragma once

#include "driver/Options.h"

#include <set>

namespace vx {

class Workspace {
public:
  Workspace() = default;
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  llvm::Error open(const Options &options);

  /// The start of the paths for files made from `source`. No two calls give the same.
  std::string reserveStem(llvm::StringRef source);

private:
  std::string directory;
  /// The folder to remove at the end, by its own name; or "".
  std::string temporary;
  std::set<std::string> stems;
};

} // namespace vx
