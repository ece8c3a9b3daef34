#include "frontend/cuda/PreludeSources.h"

#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"
#include "support/tool/MakeRules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

#include <set>

namespace vx {
namespace {

using llvm::StringRef;

/// In the text, each path has a line, after the word for its list.
constexpr std::pair<StringRef, Arguments PreludeSources::*> kLists[] = {
    {"header ", &PreludeSources::headers},
    {"search ", &PreludeSources::searchFolders},
    {"gcc ", &PreludeSources::gccFolders}};

/// The files in any search folder that an #include of one of the headers could find.
std::set<std::string> findNamesakes(const PreludeSources &sources) {
  // By the folder within a search folder, such as "/bits".
  llvm::StringMap<llvm::StringSet<>> names;
  for (const StringRef header : sources.headers) {
    for (const StringRef folder : sources.searchFolders) {
      if (StringRef rest = header; rest.consume_front(folder.rtrim('/')) && rest.starts_with("/")) {
        const auto [inner, name] = rest.rsplit('/');
        names[inner].insert(name);
      }
    }
  }
  std::set<std::string> found;
  for (const std::string &folder : sources.searchFolders)
    for (const auto &[inner, wanted] : names)
      for (std::string &file : listDirectory(folder + inner.str()))
        if (wanted.contains(llvm::sys::path::filename(file)))
          found.insert(std::move(file));
  return found;
}

} // namespace

PreludeSources PreludeSources::ofRun(const std::string &ruleFile, StringRef log) {
  PreludeSources sources;
  if (const auto rule = llvm::expectedToOptional(readMakeRules({ruleFile})))
    llvm::append_range(sources.headers, llvm::map_range(rule->prerequisites, unescapeMakeWord));

  std::set<std::string> searched;
  bool isInSearchList = false;
  for (StringRef line : llvm::split(log, '\n')) {
    if (isInSearchList && line.consume_front(" "))
      searched.insert(line.str());
    else if (line.consume_front("ignoring nonexistent directory "))
      searched.insert(line.trim('"').str());
    else if (line.consume_front("Found candidate GCC installation: "))
      sources.gccFolders.push_back(llvm::sys::path::parent_path(line).str());
    else
      isInSearchList = line.ends_with("search starts here:");
  }
  llvm::append_range(sources.searchFolders, searched);
  return sources;
}

PreludeSources PreludeSources::parse(StringRef text) {
  PreludeSources sources;
  for (StringRef line : llvm::split(text, '\n'))
    for (const auto &[word, list] : kLists)
      if (line.starts_with(word))
        (sources.*list).push_back(line.drop_front(word.size()).str());
  return sources;
}

std::string PreludeSources::format() const {
  std::string text;
  for (const auto &[word, list] : kLists)
    for (const std::string &path : this->*list)
      text += (word + path + "\n").str();
  return text;
}

std::string PreludeSources::stamp() const {
  Arguments facts = {format()};
  llvm::append_range(facts, llvm::map_range(headers, describeVersion));
  llvm::append_range(facts, findNamesakes(*this));
  std::set<std::string> versions;
  for (const std::string &folder : gccFolders)
    for (const std::string &version : listDirectory(folder))
      versions.insert(version + " " + describeVersion(version));
  llvm::append_range(facts, versions);
  return digest(facts);
}

} // namespace vx
