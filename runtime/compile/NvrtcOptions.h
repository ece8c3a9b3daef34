// Turns NVRTC's options into vxcc's.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace vx::compile {

struct NvrtcOptions {
  std::vector<std::string> flags;
  /// What is wrong with an option, or "".
  std::string problem;
  bool wantsMachineCode = false;
  bool isRelocatable = false;
  bool wantsLto = false;
  bool defaultsToDevice = false;
  bool ignoresSourceFolder = false;
};

NvrtcOptions parseNvrtcOptions(std::span<const char *const> given);

} // namespace vx::compile
