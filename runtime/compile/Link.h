// From PTX and relocatable objects to an image.
#pragma once

#include "runtime/compile/Compiler.h"

namespace vx::compile {

enum class CodeKind { Image, Ptx, Object, ForNvidia, Unknown };

/// Reads no further than the first bytes tell it to, since callers often give no size.
CodeKind kindOf(const char *code, size_t size = SIZE_MAX);

/// Why code of this kind cannot be loaded.
inline constexpr const char *kForNvidiaProblem =
    "this is a cubin or a fatbin for an NVIDIA GPU, which Vortex cannot run; give PTX, or compile "
    "its source with vxcc";

class Link {
public:
  /// Returns false, with a line in `problem`, if it cannot be linked.
  bool add(std::string_view code, std::string_view name, std::string &problem);
  Outcome finish() const;

  bool hasLines = false;

private:
  std::vector<Input> inputs;
  /// One that is complete already, and so can only stand alone.
  std::optional<std::string> image;
};

} // namespace vx::compile
