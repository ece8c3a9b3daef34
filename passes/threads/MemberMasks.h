// What can be told about the member mask of a meeting from the way it is computed.
#pragma once

#include "passes/threads/WarpFacts.h"

namespace llvm {
class CallBase;
class Instruction;
} // namespace llvm

namespace vx {

class Uniformity;

/// An instruction that all the lanes in the mask have executed together, or null.
const llvm::Instruction *rollCallOf(const llvm::CallBase &meeting);

/// Whether lanes that come to the meeting together and name each other have equal masks.
bool hasAgreedMask(const llvm::CallBase &meeting, const Uniformity &uniformity, BlockShape shape);

} // namespace vx
