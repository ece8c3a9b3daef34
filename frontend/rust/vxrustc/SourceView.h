// A search path for modules, which rustc does not have.
#pragma once

#include "driver/Options.h"

#include <map>

namespace vx::rust {

/// Links that show rustc the source's folder with the modules of other folders added.
class SourceView {
public:
  /// Of modules with one name, the source's own wins, and then that of the earliest folder. The
  /// view is to be made at `viewRoot`.
  SourceView(const std::string &source, const Arguments &folders, const std::string &viewRoot);

  /// The source's path in the view, and the flags with which rustc names each file by its real one.
  Arguments rustcArguments() const;

  llvm::Error create() const;

private:
  std::string source;
  std::string viewRoot;
  /// The source's folder, as an absolute path without links.
  std::string folder;
  /// The files and folders to add, by name.
  std::map<std::string, std::string> additions;
};

} // namespace vx::rust
