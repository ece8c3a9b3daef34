// The user's source files and names, as text that is safe to show.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vx::tools {

/// Valid UTF-8 without control characters, apart from tabs. Text that is not UTF-8 is taken for
/// Latin-1.
std::string printable(std::string_view text);

/// Relative to the working directory if the file is below it.
std::string displayPath(std::string_view path);

/// Reads each file once.
class SourceFiles {
public:
  static constexpr size_t kMaxFileBytes = size_t{16} << 20;

  /// Printable, and without their ends. None if the file cannot be read or is too large.
  const std::vector<std::string> &lines(std::string_view path);

  /// Without its indentation; empty if there is no such line. The first is 1.
  std::string_view line(std::string_view path, unsigned number);

private:
  std::map<std::string, std::vector<std::string>, std::less<>> files;
};

} // namespace vx::tools
