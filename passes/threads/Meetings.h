// The operations at which threads wait for each other, while they are still NVVM intrinsics.
#pragma once

#include "llvm/IR/Intrinsics.h"

#include <optional>

namespace llvm {
class CallBase;
class Function;
class Value;
} // namespace llvm

namespace vx {

enum class Meeting {
  Lanes,    ///< The lanes of a member mask, wherever in the code each of them is.
  Block,    ///< All live threads.
  WholeWarp ///< All lanes, at this very instruction: the matrix operations.
};

std::optional<Meeting> meetingOf(const llvm::Function &callee);
std::optional<Meeting> meetingOf(const llvm::Value &value);

/// The lanes that a meeting waits for, as an i32.
llvm::Value *memberMask(const llvm::CallBase &meeting);

/// Whether the value is a meeting that no lane passes before the whole warp has come or exited.
bool holdsWholeWarp(const llvm::Value &value);

/// Meetings pair up if this is the same. It takes the meeting's operands, and its result starts
/// with the meeting's: a shuffle of floats is one of integers, say. For a matrix operation it is
/// the one that gathers the warp.
llvm::Intrinsic::ID operationOf(const llvm::CallBase &meeting);

} // namespace vx
