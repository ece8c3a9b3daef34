// Finds the place in the host program that called the runtime.
#pragma once

#include "tools/vxcheck/Finding.h"

#include <memory>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace vx::check {

class HostSymbols {
public:
  HostSymbols();
  ~HostSymbols();

  /// The innermost frame that is the program's own. It has a line if the program was built with -g.
  std::optional<Place> findCaller(const std::vector<HostFrame> &stack);

private:
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> symbolizer;
};

} // namespace vx::check
