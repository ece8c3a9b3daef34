// Making the host and device passes agree on a file's __device__ and __constant__ variables.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace vx {

struct VariablesJob {
  /// The two passes' bitcode, which is rewritten if it has to be.
  std::string host;
  std::string device;
  /// The device pass has not run, and its code is not wanted.
  bool isHostOnly = false;
};

/// Lets the host reach each device variable that it names, and gives the host's copy of a const one
/// its value. `emitAllVariables` has to make the device's bitcode anew, with unused variables too.
llvm::Error matchVariables(const VariablesJob &job,
                           llvm::function_ref<llvm::Error()> emitAllVariables);

} // namespace vx
