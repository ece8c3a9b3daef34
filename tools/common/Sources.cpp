#include "tools/common/Sources.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace vx::tools {
namespace {

using llvm::StringRef;
using llvm::UTF32;
namespace fs = llvm::sys::fs;

constexpr StringRef kByteOrderMark = "\xEF\xBB\xBF";

bool isControl(UTF32 code) {
  return (code < 0x20 && code != '\t') || (code >= 0x7F && code < 0xA0);
}

/// Takes the first character off the text.
UTF32 takeCharacter(StringRef &text) {
  const llvm::UTF8 *next = text.bytes_begin();
  UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
      llvm::conversionOK) {
    code = *text.bytes_begin();
    next = text.bytes_begin() + 1;
  }
  text = text.drop_front(next - text.bytes_begin());
  return code;
}

/// A line ends as it does for Clang: with LF, CR LF or CR.
std::vector<std::string> splitLines(StringRef text) {
  std::vector<std::string> lines;
  text.consume_front(kByteOrderMark);
  while (!text.empty()) {
    const StringRef line = text.substr(0, text.find_first_of("\r\n"));
    lines.push_back(printable(line));
    text = text.drop_front(line.size());
    text.consume_front("\r");
    text.consume_front("\n");
  }
  return lines;
}

std::vector<std::string> readLines(StringRef path) {
  // A #line directive may name a device or a pipe, which must not be read.
  fs::file_status status;
  if (fs::status(path, status) || !fs::is_regular_file(status) ||
      status.getSize() > SourceFiles::kMaxFileBytes)
    return {};
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? splitLines((*buffer)->getBuffer()) : std::vector<std::string>();
}

} // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (StringRef rest = text; !rest.empty();) {
    const UTF32 code = takeCharacter(rest);
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char *end = bytes;
    llvm::ConvertCodePointToUTF8(isControl(code) ? UNI_REPLACEMENT_CHAR : code, end);
    result.append(bytes, end);
  }
  return result;
}

std::string displayPath(std::string_view path) {
  llvm::SmallString<128> plain(path);
  llvm::sys::path::remove_dots(plain);
  llvm::SmallString<128> here;
  StringRef relative = plain;
  const bool isBelow =
      !fs::current_path(here) && relative.consume_front(here) && relative.consume_front("/");
  return printable(isBelow ? relative : plain.str());
}

const std::vector<std::string> &SourceFiles::lines(std::string_view path) {
  auto found = files.find(path);
  if (found == files.end())
    found = files.emplace(path, readLines(path)).first;
  return found->second;
}

std::string_view SourceFiles::line(std::string_view path, unsigned number) {
  const std::vector<std::string> &all = lines(path);
  if (number == 0 || number > all.size())
    return {};
  return StringRef(all[number - 1]).trim();
}

} // namespace vx::tools
