// asm statements that hold no PTX but RISC-V's directive .insn, which spells out a machine word.
// That lets a kernel use an instruction that has been added to the hardware.
#pragma once

namespace llvm {
class CallInst;
} // namespace llvm

namespace vx::ptx {

bool holdsRawInstructions(const llvm::CallInst &statement);

/// Replaces the statement with one that has RISC-V's constraints in place of CUDA's.
void lowerRawInstructions(llvm::CallInst &statement);

} // namespace vx::ptx
