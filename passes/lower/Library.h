// The lowerings that turn an operation into a call to the device library.
#pragma once

namespace llvm {
class CallInst;
class Instruction;
class Module;
} // namespace llvm

namespace vx {

/// Replaces a call of an NVVM intrinsic, unless the library has no function for it.
void lowerNvvmCall(llvm::CallInst &call, const llvm::Module &library);

/// Replaces the instruction if it is mathematics for which RISC-V would call a C library.
void lowerMathCall(llvm::Instruction &instruction);

} // namespace vx
