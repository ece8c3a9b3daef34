#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <optional>

namespace vx {
namespace {

std::optional<llvm::StringRef> programName;
bool warningsAreSilenced = false;

} // namespace

int reportOutcome(llvm::StringRef tool, llvm::Error error) {
  if (!error)
    return 0;
  const std::string messages = llvm::toString(std::move(error));
  for (const llvm::StringRef line : llvm::split(messages, '\n')) {
    if (line.starts_with(" "))
      llvm::errs() << line << '\n';
    else if (!line.empty())
      llvm::WithColor::error(llvm::errs(), tool) << line << '\n';
  }
  return 1;
}

void warn(const llvm::Twine &message) {
  if (!warningsAreSilenced)
    llvm::WithColor::warning(llvm::errs(), programName.value_or("vxcc")) << message << '\n';
}

void warnAs(llvm::StringRef tool) { programName = tool; }

void silenceWarnings() { warningsAreSilenced = true; }

} // namespace vx
