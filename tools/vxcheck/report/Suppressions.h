// The findings that the user does not want to hear of. docs/vxcheck.md gives the file's format.
#pragma once

#include "tools/common/Sources.h"
#include "tools/vxcheck/Finding.h"

#include "llvm/Support/Error.h"

namespace vx::check {

class Suppressions {
public:
  /// Adds a file's. Fails at its first line that makes no sense.
  llvm::Error load(const std::string &path);

  /// The finding's places have been named.
  bool cover(const Finding &finding);
  /// Where those stand that have covered nothing, as "FILE:LINE".
  std::vector<std::string> unused() const;

  /// The text of one that covers the finding and little else, also after its line has moved.
  std::string suggestFor(const Finding &finding);

  enum class Key : uint8_t { Kernel, Function, File, Source, Caller };

private:
  struct Rule {
    std::string origin;
    std::string kind;
    std::vector<std::pair<Key, std::string>> patterns;
    bool isUsed = false;
  };

  llvm::Error addLine(llvm::StringRef line, const std::string &origin, size_t firstRule);
  std::vector<std::string> valuesOf(Key key, const Finding &finding, const Event &event);

  std::vector<Rule> rules;
  tools::SourceFiles sources;
};

} // namespace vx::check
