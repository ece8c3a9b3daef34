// From a place in an image's code to its function and its source line.
#pragma once

#include "isa/image/Image.h"

#include <optional>
#include <string>
#include <string_view>

namespace vx::tools {

/// With -rdc, Clang adds a suffix to the names that are private to a file.
std::string_view withoutPrivateSuffix(std::string_view symbol);

/// The name of a function or a variable as its author wrote it.
std::string displayName(std::string_view symbol);

struct SourceLine {
  std::string_view file;
  uint32_t line = 0;

  auto operator<=>(const SourceLine &) const = default;
};

/// Code is named by its `offset`: its distance from the address at which the image was loaded.
class Symbols {
public:
  /// A file that is no image has no symbols.
  explicit Symbols(std::span<const uint8_t> file);

  /// Without its memory.
  const isa::Image &image() const { return contents; }

  /// The address that vxdump shows.
  uint64_t linkedAddress(uint64_t offset) const { return contents.begin + offset; }

  /// False if the image was built with neither -g nor -lineinfo.
  bool hasLines() const { return !contents.lines.empty(); }

  /// For code inlined from one of CUDA's headers, this is the user's line that called it.
  std::optional<SourceLine> lineAt(uint64_t offset) const;

  /// The same, but code that the compiler has made or merged, and that so has no line, gets that of
  /// the code before it in its function, or else after it.
  std::optional<SourceLine> lineNear(uint64_t offset) const;

  /// Null in the start-up code.
  const isa::Symbol *functionAt(uint64_t offset) const;

private:
  isa::Image contents;
};

} // namespace vx::tools
