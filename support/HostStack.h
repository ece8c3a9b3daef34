// Where the host program was when it called us. Naming the frames needs LLVM, and so is left to
// another process; see tools/common/HostFrames.h.
#pragma once

#include "support/PythonStack.h"

namespace vx {

/// A return address.
struct HostFrame {
  std::string module;
  uint64_t offset = 0;

  static auto fields(auto &self) { return std::tie(self.module, self.offset); }
};

/// A stack in terms that mean the same to another process. Innermost first.
struct PortableStack {
  std::vector<HostFrame> native;
  std::vector<SourceFrame> python;

  bool empty() const { return native.empty() && python.empty(); }
  static auto fields(auto &self) { return std::tie(self.native, self.python); }
};

class HostStack {
public:
  static HostStack capture(Effort effort);
  /// Without Python's frames, for a signal handler.
  static HostStack captureNative();

  PortableStack portable() const;
  /// Equal for two stacks of the same calls.
  uint64_t digest() const;

private:
  std::vector<void *> addresses;
  std::vector<SourceFrame> python;
};

} // namespace vx
