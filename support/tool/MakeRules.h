// The dependency files that compilers write for make.
#pragma once

#include "support/tool/Arguments.h"

#include "llvm/Support/Error.h"

namespace vx {

/// The first rule of such a file. Its words keep make's escapes.
struct MakeRule {
  std::string target;
  Arguments prerequisites;
};

/// Reads the files, which share a target, into one rule.
llvm::Expected<MakeRule> readMakeRules(const Arguments &files);

std::string formatMakeRule(const MakeRule &rule, bool hasPhonyTargets);

/// The path that a word of a rule stands for.
std::string unescapeMakeWord(llvm::StringRef word);

} // namespace vx
