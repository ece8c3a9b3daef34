// What -ptx writes, and how any kind of device module is read.
#pragma once

#include "passes/DeviceCompiler.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace vx {

/// Text that stands in for PTX wherever CUDA takes that. It keeps the options on debugging.
std::string writePortableCode(llvm::Module &module, const DeviceOptions &options);

/// Adds what the program's modules were written with.
void applyPortableOptions(const llvm::Module &program, DeviceOptions &options);

/// Reads bitcode, IR as text, PTX or the text above. The last two have names that end in .ptx.
llvm::Expected<std::unique_ptr<llvm::Module>> readDeviceModule(llvm::MemoryBufferRef file,
                                                               llvm::LLVMContext &context);

} // namespace vx
