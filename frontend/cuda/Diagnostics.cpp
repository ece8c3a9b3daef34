// Both passes parse all of the source, so most messages come twice. This cuts Clang's output into
// diagnostics, so that each can be printed once.

#include "frontend/cuda/Diagnostics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

#include <optional>
#include <utility>

namespace vx {
namespace {

using llvm::StringRef;

std::string withoutColours(StringRef line) {
  std::string plain;
  while (!line.empty()) {
    const auto [text, escape] = line.split("\x1B[");
    plain += text;
    line = escape.split('m').second;
  }
  return plain;
}

struct Heading {
  std::string kind;
  Remark remark;
};

Remark makeRemark(StringRef place, StringRef message) {
  Remark remark;
  remark.message = message;
  const auto [fileAndLine, column] = place.rsplit(':');
  const auto [file, line] = fileAndLine.rsplit(':');
  if (!line.getAsInteger(10, remark.line) && !column.getAsInteger(10, remark.column))
    remark.file = file;
  return remark;
}

/// The line's first field that names a kind parts the place from the message.
std::optional<Heading> parseHeading(StringRef line) {
  static const llvm::Regex kSourceLine("^ *[0-9]* \\| ");
  constexpr StringRef kKinds[] = {"fatal error", "error", "warning", "remark", "note"};
  if (kSourceLine.match(line))
    return std::nullopt;

  for (StringRef rest = line; !rest.empty();) {
    const auto [field, message] = rest.split(": ");
    if (llvm::is_contained(kKinds, field))
      return Heading{field.str(), makeRemark(line.drop_back(rest.size()).rtrim(": "), message)};
    rest = message;
  }
  return std::nullopt;
}

/// Clang's words name a flag that vxcc does not take.
std::string inWordsOfNvcc(StringRef line) {
  const auto [before, after] =
      line.split("function requires relocatable device code (i.e. requires -fgpu-rdc)");
  if (before.size() == line.size())
    return line.str();
  return before.str() + "functions requires separate compilation mode (-rdc=true)" + after.str();
}

std::vector<Diagnostic> parseLog(StringRef log) {
  static const llvm::Regex kSummary("^[0-9]+ (warning|error).* generated.*\\.$");
  std::vector<Diagnostic> diagnostics;
  std::string pending;
  while (!log.empty()) {
    const auto [line, rest] = log.split('\n');
    log = rest;
    const std::string plain = withoutColours(line);
    if (kSummary.match(plain)) {
      // The summary's line may begin by ending the last colour.
      pending += line.take_front(line.find(plain));
    } else {
      pending += inWordsOfNvcc(line) + '\n';
    }
    if (StringRef(plain).starts_with("In file included from "))
      continue;

    const std::optional<Heading> heading = parseHeading(plain);
    if (diagnostics.empty() || (heading && heading->kind != "note")) {
      Diagnostic &diagnostic = diagnostics.emplace_back();
      diagnostic.isError = heading && heading->kind.ends_with("error");
      diagnostic.headline = heading ? heading->remark : Remark{"", 0, 0, plain};
    } else if (heading) {
      diagnostics.back().notes.push_back(heading->remark);
    }
    diagnostics.back().text += std::exchange(pending, "");
  }
  return diagnostics;
}

/// The passes may word an error differently, so for errors the place alone decides.
bool isRepeat(const Diagnostic &first, const Diagnostic &second) {
  const Remark &a = first.headline;
  const Remark &b = second.headline;
  const bool arePlacedErrors = first.isError && second.isError && !a.file.empty();
  return a.file == b.file && a.line == b.line && a.column == b.column &&
         (arePlacedErrors || a.message == b.message);
}

} // namespace

void mergeDiagnostics(StringRef log, std::vector<Diagnostic> &diagnostics) {
  std::vector<Diagnostic> fresh = parseLog(log);
  std::erase_if(fresh, [&](const Diagnostic &candidate) {
    return llvm::any_of(diagnostics,
                        [&](const Diagnostic &old) { return isRepeat(old, candidate); });
  });
  llvm::append_range(diagnostics, fresh);
}

} // namespace vx
