// The four forms of a profile. docs/vxprof.md describes them.
#pragma once

#include "tools/vxprof/Profile.h"

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace vx::prof {

/// The tables, of which those of source lines have at most `maxLines` rows.
std::string textReport(const Profile &profile, size_t maxLines);

/// What the reader should know in order to trust the figures.
std::vector<std::string> notesOn(const Profile &profile);

std::string jsonReport(const Profile &profile);
/// The same as one value, perhaps with each line's machine code.
void writeProfile(llvm::json::OStream &json, const Profile &profile, bool withCode);

/// In the Trace Event format, which Perfetto opens.
std::string timelineReport(const Profile &profile);

/// `text` is shown where scripts do not run. Fails if the installation lacks the page's parts.
llvm::Expected<std::string> htmlReport(const Profile &profile, llvm::StringRef text);

} // namespace vx::prof
