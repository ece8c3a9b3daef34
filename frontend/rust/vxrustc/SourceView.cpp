// rustc looks for `mod common;` only beside the file that says so, and that folder is not ours to
// write in. So rustc is given a folder of links. The folders above it are shown as well, since
// `include_str!("../data")` and `#[path]` may lead there.

#include "frontend/rust/vxrustc/SourceView.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace vx::rust {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// NAME for each NAME.rs and NAME/mod.rs.
std::set<std::string> modulesIn(const std::string &folder) {
  std::set<std::string> names;
  for (const std::string &entry : listDirectory(folder)) {
    StringRef name = path::filename(entry);
    if (name.consume_back(".rs") || fs::exists(joinPath(entry, "mod.rs")))
      names.insert(name.str());
  }
  return names;
}

std::string remapping(const llvm::Twine &from, const llvm::Twine &to) {
  return ("--remap-path-prefix=" + from + "=" + to).str();
}

} // namespace

SourceView::SourceView(const std::string &source, const Arguments &folders,
                       const std::string &viewRoot)
    : source(source), viewRoot(viewRoot),
      folder(realPath(path::has_parent_path(source) ? path::parent_path(source) : ".")) {
  std::set<std::string> found = modulesIn(folder);
  for (const std::string &searched : folders)
    for (const std::string &module : modulesIn(searched))
      if (found.insert(module).second)
        for (const std::string &name : {module + ".rs", module})
          if (fs::exists(joinPath(searched, name)))
            additions[name] = joinPath(searched, name);
}

Arguments SourceView::rustcArguments() const {
  if (additions.empty())
    return {source};
  const std::string shown = joinPath(viewRoot, folder);
  // Of the prefixes that fit, rustc takes the last.
  Arguments arguments = {joinPath(shown, path::filename(source)),
                         remapping(shown, path::parent_path(source))};
  for (const auto &[name, target] : additions)
    arguments.push_back(remapping(joinPath(shown, name), target));
  return arguments;
}

llvm::Error SourceView::create() const {
  if (additions.empty())
    return llvm::Error::success();
  // --keep may have left one. Removing it does not follow the links.
  std::ignore = fs::remove_directories(viewRoot);
  const std::string shown = joinPath(viewRoot, folder);
  std::error_code code = fs::create_directories(shown);
  auto link = [&](const std::string &target, const std::string &name) {
    // The names that are there already are additions, and the way down to the source.
    if (const std::error_code made = fs::create_link(target, name); made != std::errc::file_exists)
      code = code ? code : made;
  };

  for (const auto &[name, target] : additions)
    link(realPath(target), joinPath(shown, name));
  link(realPath(source), joinPath(shown, path::filename(source)));
  for (StringRef level = folder; !level.empty(); level = path::parent_path(level))
    for (const std::string &entry : listDirectory(level.str()))
      link(entry, joinPath(viewRoot, entry));
  if (code)
    return failure("cannot make links in '" + viewRoot + "': " + code.message());
  return llvm::Error::success();
}

} // namespace vx::rust
