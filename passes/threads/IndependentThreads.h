// CUDA's independent thread scheduling, in software. Each step works on one kernel, into which the
// functions that wait have been inlined.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <utility>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
} // namespace llvm

namespace vx {

using BackEdge = std::pair<llvm::BasicBlock *, llvm::BasicBlock *>;

/// Whether the instruction can see a store that another thread makes while this one runs.
bool observesOtherThreads(const llvm::Instruction &instruction);

/// The back edges of the loops that may go on until another thread acts.
llvm::SmallVector<BackEdge> findWaitingLoops(llvm::Function &kernel);

/// Whether a lane may wait at a meeting for one that reaches it along another branch.
bool meetsAcrossBranches(llvm::Function &kernel);

/// Until a lane has waited, its warp runs as any other. Only lanes that meet across branches need
/// to stop at meetings before that.
enum class Stops { AfterWaits, Everywhere };

/// Rewrites the kernel so that lanes take turns at the back edges and at meetings.
void insertScheduler(llvm::Function &kernel, llvm::ArrayRef<BackEdge> waits, Stops stops);

} // namespace vx
