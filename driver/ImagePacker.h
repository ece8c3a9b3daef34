// From the linker's ELF file to a kernel image.
#pragma once

#include "passes/DeviceCompiler.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace vx {

/// The linker flags that keep the kernels and the variables that the host may ask for.
std::string formatRoots(const DeviceProgram &program);

/// `elf` was linked with image.ld and --emit-relocs.
llvm::Expected<isa::Image> packImage(llvm::MemoryBufferRef elf, const DeviceProgram &program);

} // namespace vx
