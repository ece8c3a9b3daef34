// A copy of a function that returns at each stop, and carries on from there when it is called
// again.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class BasicBlock;
class CallBase;
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace vx {

class Calls;

struct Resumable {
  /// Takes the addresses of a Frame and of the Request that it fills in before it returns.
  llvm::Function *step = nullptr;
  uint64_t frameBytes = 0;
  /// Of the frame, and of whatever else it asks to have allocated.
  llvm::Align alignment;
  llvm::SetVector<uint32_t> operations;
  llvm::SetVector<llvm::Function *> callees;
  /// For values of the original that it needs after a stop, their offsets in the frame.
  llvm::MapVector<llvm::Value *, uint64_t> slots;
};

/// The copy starts at its first instruction, with the arguments of a call.
Resumable makeResumable(llvm::Function &function, const Calls &calls);

/// The copy takes over from the running kernel at one of these blocks, whose index is the place. It
/// uses the kernel's own variables, and expects the slots that are live there to be filled.
Resumable makeResumableFrom(llvm::ArrayRef<llvm::BasicBlock *> entries, const Calls &calls);

/// The Frame::function of a function that stops.
uint32_t numberOf(const llvm::Function &function, const Calls &calls);

/// That of the call's target, or 0 if the target does not stop. A direct call gives a constant.
llvm::Value *createTargetNumber(llvm::IRBuilderBase &builder, const llvm::CallBase &call,
                                const Calls &calls);

/// Gives the code that the builder makes no line, in the way that a call must have it.
void useNoLine(llvm::IRBuilderBase &builder);

} // namespace vx
