// Vortex as LLVM sees it: the stock RISC-V target, and a cost model that knows about warps.
#pragma once

#include "isa/image/Features.h"

#include <memory>

namespace llvm {
class TargetIRAnalysis;
class TargetMachine;
} // namespace llvm

namespace vx {

/// NVVM's address space of shared memory. A pointer into it is an offset from the block's share.
inline constexpr unsigned kSharedAddressSpace = 3;

std::unique_ptr<llvm::TargetMachine> createTargetMachine(isa::Features features);

/// Stands in for RISC-V's own model, to which no value is ever divergent.
llvm::TargetIRAnalysis warpAwareCostModel();

} // namespace vx
