// Finds the program's own frames in a stack of the host.
#pragma once

#include "support/HostStack.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace vx::tools {

/// A longer list of callers is cut.
inline constexpr size_t kMaxCallers = 8;

/// A line of text for each, with this indentation.
std::string formatCallers(llvm::ArrayRef<SourceFrame> callers, unsigned indent);

class HostFrames {
public:
  HostFrames();
  ~HostFrames();

  struct Callers {
    /// Innermost first. If none has a line, there is at most one, which names a function.
    std::vector<SourceFrame> frames;
    /// Of that one's return address in its module.
    uint64_t offset = 0;
  };

  /// Leaves out the runtime, our libraries, system headers, and Python's installed packages.
  Callers find(const PortableStack &stack);

  /// The CUDA function that the program has called; empty if that is not known.
  std::string findEntryPoint(const PortableStack &stack);

private:
  std::vector<SourceFrame> framesAt(const HostFrame &frame);
  Callers findNative(const PortableStack &stack);

  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> symbolizer;
};

} // namespace vx::tools
