// Putting device code into the host's IR.
#pragma once

#include "driver/Invocation.h"

namespace vx {

struct HostCodeJob {
  /// The user's file, for messages.
  std::string source;
  /// The host pass's bitcode.
  std::string input;
  /// A kernel image; or with `unitId`, the device pass's bitcode; or "" for no device code.
  std::string deviceCode;
  std::string unitId;
  std::string output;
};

/// Checks that host and device agree on the kernels, embeds the device code, and redirects the uses
/// of __managed__ variables.
llvm::Error finishHostCode(const Invocation &invocation, const HostCodeJob &job);

/// Writes the bitcode of a host object that holds `image` and registers the units' kernels in it.
llvm::Error writeDeviceLinkCode(const Invocation &invocation, const std::string &image,
                                const Arguments &unitIds, const std::string &output);

/// Writes the bitcode of a host object that only holds `image`, under the name `symbol`.
llvm::Error writeImageCode(const Invocation &invocation, const std::string &image,
                           const std::string &symbol, const std::string &output);

} // namespace vx
