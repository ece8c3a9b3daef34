// From NVVM IR to Vortex code, by way of the passes.
#pragma once

#include "driver/Invocation.h"
#include "passes/DeviceCompiler.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace vx {

struct DeviceCode {
  /// Text, or for DeviceOutput::Image the object file that the image is linked from.
  std::string contents;
  DeviceProgram program;
};

/// Links the modules, which are bitcode or text, and compiles them as far as `output`.
llvm::Expected<DeviceCode> compileDeviceCode(const Invocation &invocation,
                                             llvm::ArrayRef<llvm::MemoryBufferRef> modules,
                                             DeviceOutput output);

/// The kernels that a module defines.
llvm::Expected<Arguments> listKernels(llvm::MemoryBufferRef bitcode);

/// 0 or 3.
unsigned deviceOptLevel(const Options &options);

} // namespace vx
