// A header may be included by one pass and not the other, so an object depends on the union of what
// the two passes read.

#include "support/tool/MakeRules.h"

#include "support/tool/Files.h"

#include "llvm/ADT/StringSet.h"

namespace vx {
namespace {

using llvm::StringRef;

/// The words of the first line, continuations included.
Arguments splitRule(StringRef text) {
  Arguments words(1);
  while (!text.empty() && text.front() != '\n') {
    if (text.consume_front("\\\n") || text.consume_front(" ")) {
      words.emplace_back();
    } else if (text.consume_front("\\ ")) {
      words.back() += "\\ ";
    } else {
      words.back() += text.front();
      text = text.drop_front();
    }
  }
  std::erase(words, "");
  return words;
}

} // namespace

llvm::Expected<MakeRule> readMakeRules(const Arguments &files) {
  MakeRule rule;
  llvm::StringSet<> seen;
  for (const std::string &file : files) {
    auto contents = readFile(file);
    if (!contents)
      return contents.takeError();
    const auto [target, rest] = (*contents)->getBuffer().split(": ");
    rule.target = target;
    for (const std::string &word : splitRule(rest))
      if (seen.insert(word).second)
        rule.prerequisites.push_back(word);
  }
  return rule;
}

std::string formatMakeRule(const MakeRule &rule, bool hasPhonyTargets) {
  std::string text = rule.target + ":";
  for (const std::string &word : rule.prerequisites)
    text += " \\\n  " + word;
  text += '\n';
  if (hasPhonyTargets && !rule.prerequisites.empty())
    for (const std::string &header : llvm::drop_begin(rule.prerequisites))
      text += header + ":\n";
  return text;
}

std::string unescapeMakeWord(StringRef word) {
  std::string path;
  for (; !word.empty(); word = word.drop_front()) {
    if (word.starts_with("\\ ") || word.starts_with("\\#") || word.starts_with("$$"))
      word = word.drop_front();
    path += word.front();
  }
  return path;
}

} // namespace vx
